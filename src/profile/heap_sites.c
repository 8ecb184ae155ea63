#include "profile/heap_sites.h"

#include <math.h>

static const double first_step_s = 1e-3, least_growth_bytes = 16 << 10, least_growth_samples = 8;

uint32_t heap_sites_find(struct heap_sites *sites, uint32_t stack, uint16_t phase, uint16_t program)
{
    uint64_t key = table_pair(stack, (uint32_t)phase << 16 | program);
    uint64_t found = table_get(&sites->numbers, key);
    if (found)
        return (uint32_t)found - 1;
    *list_push(sites->arena, &sites->sites) = (struct heap_site){stack, phase, program, .bytes = 0};
    table_put(sites->arena, &sites->numbers, key, sites->sites.count);
    return (uint32_t)sites->sites.count - 1;
}

static double live_at_peak(const struct heap_sites *sites, const struct heap_site *site)
{
    return site->peak_seen == sites->peaks ? site->at_peak : site->live;
}

static void change_live(struct heap_sites *sites, struct heap_site *site, double bytes)
{
    site->at_peak = live_at_peak(sites, site);
    site->peak_seen = sites->peaks;
    site->live += bytes;
    sites->live += bytes;
    if (sites->live > sites->peak) {
        sites->peak = sites->live;
        sites->peaks++;
    }
}

uint64_t heap_sites_allocate(struct heap_sites *sites, uint32_t number, uint64_t bytes,
                             double chance)
{
    struct heap_site *site = &sites->sites.items[number];
    double estimate = round((double)bytes / chance);
    site->bytes += estimate;
    site->variance += estimate * estimate * (1 - chance);
    site->allocations += 1 / chance;
    change_live(sites, site, estimate);
    return (uint64_t)estimate;
}

void heap_sites_free(struct heap_sites *sites, uint32_t number, uint64_t bytes, bool by_exit)
{
    struct heap_site *site = &sites->sites.items[number];
    change_live(sites, site, -(double)bytes);
    site->left += by_exit ? (double)bytes : 0;
}

void heap_sites_pass_time(struct heap_sites *sites, double elapsed_s)
{
    if (sites->snapshot_step_s == 0)
        sites->snapshot_step_s = first_step_s;
    while (elapsed_s >= (double)sites->snapshots * sites->snapshot_step_s) {
        if (sites->snapshots == HEAP_SNAPSHOTS) {
            list_each (site, &sites->sites)
                for (size_t i = 0; i < HEAP_SNAPSHOTS; i++)
                    site->history[i] = 2 * i < HEAP_SNAPSHOTS ? site->history[2 * i] : 0;
            sites->snapshots /= 2;
            sites->snapshot_step_s *= 2;
        }
        list_each (site, &sites->sites)
            site->history[sites->snapshots] = (float)site->live;
        sites->snapshots++;
    }
}

static double bytes_per_sample(const struct heap_site *site)
{
    return site->bytes > 0 ? site->variance / site->bytes : 0;
}

/* It must rise in each quarter of the time up to its highest point, and that must come late. What
 * follows may be the program tidying up. */
static double find_growth(const struct heap_sites *sites, const struct heap_site *site)
{
    size_t top = 0;
    for (size_t i = 0; i < sites->snapshots; i++)
        top = site->history[i] > site->history[top] ? i : top;
    double rise = site->history[top] - site->history[0];
    if (sites->snapshots < HEAP_SNAPSHOTS / 2 || 4 * (top + 1) < 3 * sites->snapshots ||
        rise < fmax(least_growth_bytes, least_growth_samples * bytes_per_sample(site)))
        return 0;
    for (size_t quarter = 0; quarter < 4; quarter++)
        if (site->history[(quarter + 1) * top / 4] - site->history[quarter * top / 4] < 0.04 * rise)
            return 0;
    return rise / ((double)top * sites->snapshot_step_s);
}

struct heap_use heap_sites_use(const struct heap_sites *sites, const struct heap_site *site)
{
    return (struct heap_use){site->allocations, live_at_peak(sites, site), site->left + site->live,
                             find_growth(sites, site)};
}

double heap_sites_peak_error(const struct heap_sites *sites)
{
    double variance = 0;
    list_each (site, &sites->sites)
        variance += live_at_peak(sites, site) * bytes_per_sample(site);
    return sqrt(variance);
}
