#include "methods.h"

const struct lb_structure lb_btree = BTREE_METHODS;
