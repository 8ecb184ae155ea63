/* What each stack has allocated, and how much of it is live: now, at the peak, and over time. */
#pragma once

#include "model/profile.h"

enum {
    HEAP_SNAPSHOTS = 16
};

struct heap_site {
    uint32_t stack;
    uint16_t phase, program;
    double bytes, variance, allocations;
    double live;
    double left; /* live when its process ended */
    /* Brought up to date only when live changes, so that a new peak costs nothing. */
    double at_peak;
    uint64_t peak_seen;
    float history[HEAP_SNAPSHOTS];
};

/* Start one as {.arena = arena}. */
struct heap_sites {
    struct arena *arena;
    LIST(struct heap_site) sites;
    struct table numbers;
    double live, peak;
    uint64_t peaks; /* how often a new one was reached */
    /* Snapshots are evenly spaced. When they run out, every other one goes. */
    size_t snapshots;
    double snapshot_step_s;
};

uint32_t heap_sites_find(struct heap_sites *sites, uint32_t stack, uint16_t phase,
                         uint16_t program);

/* Counts a block that was sampled with this chance. Returns the bytes that it stands for. */
uint64_t heap_sites_allocate(struct heap_sites *sites, uint32_t number, uint64_t bytes,
                             double chance);
void heap_sites_free(struct heap_sites *sites, uint32_t number, uint64_t bytes, bool by_exit);

void heap_sites_pass_time(struct heap_sites *sites, double elapsed_s);

struct heap_use heap_sites_use(const struct heap_sites *sites, const struct heap_site *site);
/* The standard error of the peak. */
double heap_sites_peak_error(const struct heap_sites *sites);
