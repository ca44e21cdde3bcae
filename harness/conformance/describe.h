/* Calls and answers, written as a C programmer would. */
#ifndef HARNESS_CONFORMANCE_DESCRIBE_H
#define HARNESS_CONFORMANCE_DESCRIBE_H

#include "harness/conformance/call.h"

const char *call_name(call_kind kind);
void describe_options(GString *text, const lb_options *options);
void describe_question(GString *text, question asked);
/* Of a long list of entries, shows those where `other` first differs. */
void describe_answer(GString *text, question asked, const answer *reply, const answer *other);

#endif
