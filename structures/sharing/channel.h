/* LB_CHANNEL: one thread owns the board, and makes the calls that other threads send it. */
#ifndef LB_SHARING_CHANNEL_H
#define LB_SHARING_CHANNEL_H

#include "sharing/call.h"

enum { LB_CHANNEL_SLOTS = 1000 };

typedef struct lb_channel lb_channel;

/* Starts the owner's thread. NULL when there is no memory, or no thread, to be had. */
lb_channel *lb_channel_open(lb_board *board);
/* Joins the owner's thread and frees the channel, but not its board. */
void lb_channel_close(lb_channel *channel);

/* Waits for room, sends the call, and waits for the reply. */
lb_status lb_channel_call(lb_channel *channel, const lb_call *call, lb_answer *answer);

#endif
