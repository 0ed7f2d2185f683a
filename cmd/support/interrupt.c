#include "interrupt.h"

#include "progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int writers;
static atomic_int stop; /* a signal's number, or an exit status negated; 0 while running */

/* Dying by the signal itself is what tells a shell or make to stop too. */
static void stop_now(void) {
    const int cause = stop;
    if (cause < 0)
        _exit(-cause);
    signal(cause, SIG_DFL);
    raise(cause);
}

static void request_stop(int cause) {
    atomic_compare_exchange_strong(&stop, &(int){0}, cause);
    if (writers == 0)
        stop_now();
}

static _Noreturn void wait_for_end(void) {
    for (;;)
        pause();
}

void catch_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction inherited;
        if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = request_stop, .sa_flags = SA_RESTART},
                      NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit then fails the write, like a full disk */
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
    progress_stop();
    request_stop(-status);
    wait_for_end();
}
