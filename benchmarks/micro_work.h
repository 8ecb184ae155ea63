/* The work that both libraries time: a chain of multiplications, whose time follows its length. */
#pragma once

#include <stdint.h>

enum {
    CHAIN_STEPS = 1000,
    CHAIN_STEPS_SLOWER = 1020
};

__attribute__((noinline)) static uint64_t chain(uint64_t state, int steps)
{
    for (int i = 0; i < steps; i++)
        state = (state ^ (state >> 29)) * 0x9e3779b97f4a7c15U;
    return state;
}
