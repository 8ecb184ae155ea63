#include "base/observer.h"

#include <math.h>

void observer_warn(struct observer *observer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(observer->arena, format, arguments);
    va_end(arguments);
    if (strings_contain(&observer->warnings, message))
        return;
    strings_add(observer->arena, &observer->warnings, message);
    observer_notice(observer, message);
}

void observer_notice(struct observer *observer, const char *message)
{
    if (observer->on_warning)
        observer->on_warning(observer, message);
}

void observer_progress(struct observer *observer, const struct progress *progress)
{
    if (observer->on_progress)
        observer->on_progress(observer, progress);
}

void observer_activity(struct observer *observer, const char *activity)
{
    observer_progress(observer, &(struct progress){.activity = activity, .remaining_s = NAN});
}

unsigned observer_interruptions(const struct observer *observer)
{
    return observer->count_interruptions ? observer->count_interruptions() : 0;
}
