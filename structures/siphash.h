/* SipHash-1-3: without the key, players cannot choose names that collide. */
#ifndef LB_SIPHASH_H
#define LB_SIPHASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t lb_rotate(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

static inline void lb_sip_round(uint64_t state[4])
{
    state[0] += state[1];
    state[2] += state[3];
    state[1] = lb_rotate(state[1], 13) ^ state[0];
    state[3] = lb_rotate(state[3], 16) ^ state[2];
    state[0] = lb_rotate(state[0], 32) + state[3];
    state[2] += state[1];
    state[1] = lb_rotate(state[1], 17) ^ state[2];
    state[3] = lb_rotate(state[3], 21) ^ state[0];
    state[2] = lb_rotate(state[2], 32);
}

static inline void lb_sip_absorb(uint64_t state[4], uint64_t word)
{
    state[3] ^= word;
    lb_sip_round(state);
    state[0] ^= word;
}

/* Words are read in the machine's byte order, since no hash leaves the process. */
static inline uint64_t lb_siphash(const uint64_t key[2], const unsigned char *bytes, size_t length)
{
    uint64_t state[4] = {key[0] ^ 0x736f6d6570736575U, key[1] ^ 0x646f72616e646f6dU,
                         key[0] ^ 0x6c7967656e657261U, key[1] ^ 0x7465646279746573U};
    size_t done = 0;
    for (uint64_t word; length - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        lb_sip_absorb(state, word);
    }
    uint64_t last = (uint64_t)length << 56;
    for (size_t i = 0; done + i < length; i++)
        last |= (uint64_t)bytes[done + i] << (8 * i);
    lb_sip_absorb(state, last);

    state[2] ^= 0xff;
    for (int i = 0; i < 3; i++)
        lb_sip_round(state);
    return state[0] ^ state[1] ^ state[2] ^ state[3];
}

#endif
