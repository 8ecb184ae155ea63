/* Turns the texts of a service's variant into what the generator takes. */
#pragma once

#include "experiment/plan.h"
#include "load/generator.h"

/* "200", "1.5k" or "2M/s", as wrk has them. */
bool load_amount_parse(double *out, const char *text, struct error *err);

/* All but the script and the files that it needs. The duration is 0 if none was given. */
bool service_spec_make(struct load_spec *out, const struct plan *plan,
                       const struct variant *variant, unsigned port, struct arena *arena,
                       struct error *err);
bool service_spec_add_script(struct load_spec *spec, const struct plan *plan,
                             const struct variant *variant, struct observer *observer,
                             struct arena *arena, struct error *err);

/* A spec for the one request that tells whether the service is ready. */
bool service_spec_make_probe(struct load_spec *out, const struct load_spec *spec, const char *ready,
                             struct arena *arena, struct error *err);

/* As it may be shown. */
const char *service_spec_url(const struct variant *variant, struct arena *arena);
