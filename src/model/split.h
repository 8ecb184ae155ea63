#pragma once

/* Where a workload's wall time went, as shares that add up to 1. */
struct split {
    double cpu;             /* something was on a CPU */
    double runnable;        /* something was ready, and waiting for a CPU */
    double blocked;         /* nothing could run: sleep, disk, network, locks */
    double cores;           /* CPU time over wall time */
    const char *constraint; /* as a sentence; NULL if none was named */
};
