#pragma once

/* Ends every descendant of this process, which must be a subreaper. They get SIGTERM, and SIGKILL
 * if they outstay a short grace. Safe to call from a signal handler. */
void reaper_end_descendants(void);
