#include "interrupt.h"

#include "system.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_int writers;
static atomic_int stop; /* a signal's number, or an exit status negated; 0 while running */

/* Dying by the signal itself is what tells a shell or make to stop too. */
static void stop_now(void) {
    const int cause = stop;
    if (cause < 0)
        _Exit(-cause);
    die_by_signal(cause);
}

static void request_stop(int cause) {
    atomic_compare_exchange_strong(&stop, &(int){0}, cause);
    if (writers == 0)
        stop_now();
}

static _Noreturn void wait_for_end(void) {
    for (;;)
        sleep_milliseconds(1000);
}

void catch_signals(void) {
    on_stop_signal(request_stop);
}

void write_begin(void) {
    writers++;
    if (stop) {
        write_end();
        wait_for_end();
    }
}

void write_end(void) {
    if (--writers == 0 && stop)
        stop_now();
}

void exit_after_writes(int status) {
    request_stop(-status);
    wait_for_end();
}
