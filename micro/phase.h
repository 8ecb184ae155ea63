/* The marks that `perfcase why` reads. */
#pragma once

/* Where they go, or -1 if nobody listens. */
int phase_descriptor(void);
