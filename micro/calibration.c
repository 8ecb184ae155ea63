#include "micro/calibration.h"

#include "micro/phase.h"
#include "micro/timer.h"

#include <math.h>

/* Long beside a reading of the clock, and short beside the machine's drift. */
static const double sample_s = 1e-3;
/* What a costly set-up or long pauses may stretch a loop to. */
static const double long_sample_s = 20e-3;
/* Only a loop that the compiler has deleted gets this far. */
static const double most_iterations = 1e9;
static const double slow_call_s = 0.1;
static const uint64_t alike = 8;

static double iterations_wanted(const struct timing *timing, double iterations)
{
    /* Marks are placed to about a millisecond, too coarse to tell short samples apart. */
    double least_s = phase_descriptor() < 0 ? sample_s : long_sample_s;
    double target_s = fmin(long_sample_s, fmax(least_s, timing->whole_s - timing->loop_s));
    double growth = fmin(target_s / timing->timed_s, long_sample_s / timing->loop_s);
    return fmin(most_iterations, round(iterations * fmin(10, growth)));
}

static bool calibrate_variant(struct suite *suite, const struct benchmark *benchmark,
                              struct variant *variant)
{
    variant->iterations = 1;
    /* A call may be long only because it was the first, or was interrupted: several must agree. */
    for (int agreed = 0, needed = 3; agreed < needed;) {
        struct timing timing;
        if (!timer_call(&timing, suite, benchmark, variant, variant->iterations))
            return false;
        double wanted = iterations_wanted(&timing, (double)variant->iterations);
        needed = timing.whole_s > slow_call_s ? 2 : 3;
        agreed++;
        if (wanted > 1.4 * (double)variant->iterations) {
            variant->iterations = (uint64_t)wanted;
            agreed = 0;
        }
    }
    return true;
}

bool calibrate(struct suite *suite, struct benchmark *benchmark)
{
    list_each (variant, &benchmark->variants) {
        if (!calibrate_variant(suite, benchmark, variant))
            return false;
        /* A sample's cold start is spread over its iterations, and a loop's state may grow with
         * them. Unequal counts would therefore make equal code differ. */
        uint64_t shared = benchmark->variants.items[0].iterations;
        if (variant->iterations <= alike * shared && shared <= alike * variant->iterations)
            variant->iterations = shared;
    }
    return true;
}
