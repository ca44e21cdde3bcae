/* Sharing a board between threads. */
#ifndef LB_SHARING_H
#define LB_SHARING_H

#include "board.h"

/* Gives `shared`, whose setup is filled in, a structure, a self and a transact that guard `inner`.
 * On success the guard owns `inner`. */
lb_status lb_share(lb_board *shared, lb_board *inner, lb_sharing sharing);

#endif
