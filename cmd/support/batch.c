#include "batch.h"

#include "allocate.h"
#include "json.h"
#include "progress.h"
#include "worker.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Threads wait while this many bytes of decoded images are in hand. A larger image runs alone. */
static const uint64_t memory_budget = UINT64_C(256) << 20;
enum { STACK_BYTES = 1 << 20 };

typedef struct file_state {
    palut_bytes stream; /* what came from a pipe, which cannot be read twice */
    char *report;
    bool failed;
} file_state;

typedef struct batch_pass {
    batch *work;
    job_function *function;
    void *user;
    const planned_file **queue;
    size_t allowed, threads;
    atomic_size_t next;
    atomic_bool failed;
    pthread_mutex_t turnstile, lock;
    pthread_cond_t released;
    uint64_t reserved;
} batch_pass;

batch batch_open(const invocation *call, worker *self, size_t variant_count,
                 char *const *variant_names) {
    batch work = {.call = call, .plan = make_plan(call, self, variant_count, variant_names)};
    work.states = new_array(work.plan.count, sizeof *work.states);
    return work;
}

void batch_close(batch *work) {
    for (size_t i = 0; i < work->plan.count; i++) {
        palut_bytes_free(&work->states[i].stream);
        free(work->states[i].report);
    }
    free(work->states);
    plan_free(&work->plan);
}

static void reserve(batch_pass *pass, uint64_t bytes) {
    pthread_mutex_lock(&pass->lock);
    while (pass->reserved > 0 && pass->reserved + bytes > memory_budget)
        pthread_cond_wait(&pass->released, &pass->lock);
    pass->reserved += bytes;
    pthread_mutex_unlock(&pass->lock);
}

static void release(batch_pass *pass, uint64_t bytes) {
    pthread_mutex_lock(&pass->lock);
    pass->reserved -= bytes;
    pthread_cond_broadcast(&pass->released);
    pthread_mutex_unlock(&pass->lock);
}

/* What a file needs is known only once it is read, so large ones wait for their share in turn. */
static bool admit(batch_pass *pass, job *task, const input_file *input, uint64_t *footprint) {
    const bool large = input->facts.size > memory_budget / pass->threads / 4;
    if (large)
        pthread_mutex_lock(&pass->turnstile);
    const bool ok = task->bytes.data || is_inline_input(&pass->work->plan, input->path) ||
                    load_bytes(task->worker, input->path, &task->bytes);
    *footprint = palut_image_footprint(task->bytes);
    reserve(pass, *footprint);
    if (large)
        pthread_mutex_unlock(&pass->turnstile);

    /* Threads that have no file of their own, or no memory for one, help with this one. */
    const uint64_t fitting = memory_budget / (*footprint + 1);
    const uint64_t busy = fitting < pass->threads ? fitting : pass->threads;
    palut_context_set(task->worker->context, PALUT_SET_THREADS, pass->allowed / (busy ? busy : 1));
    return ok;
}

static bool run_job(batch_pass *pass, worker *self, const planned_file *file) {
    batch *work = pass->work;
    const size_t index = (size_t)(file - work->plan.files);
    file_state *state = &work->states[index];
    if (state->failed)
        return false;
    job task = {self, index, file->input->path, file->outputs, state->stream, work};
    self->subject = task.input;
    uint64_t footprint;
    const bool ok =
        admit(pass, &task, file->input, &footprint) && pass->function(&task, pass->user);
    release(pass, footprint);
    if (file->input->facts.kind == SPECIAL_FILE)
        state->stream = task.bytes;
    else
        palut_bytes_free(&task.bytes);
    if (task.report.file) {
        free(state->report);
        state->report = or_exit(memory_stream_close(&task.report));
    }
    state->failed = !ok;
    return ok;
}

static void *take_jobs(void *argument) {
    batch_pass *pass = argument;
    worker self;
    worker_open(&self, pass->work->call);
    for (size_t next; (next = pass->next++) < pass->work->plan.count; progress_step())
        if (!run_job(pass, &self, pass->queue[next]))
            pass->failed = true;
    worker_close(&self);
    return NULL;
}

/* So that no thread starts a long job just as the others run out of work. */
static int largest_first(const void *first, const void *second) {
    const planned_file *a = *(const planned_file *const *)first;
    const planned_file *b = *(const planned_file *const *)second;
    if (a->input->facts.size != b->input->facts.size)
        return a->input->facts.size > b->input->facts.size ? -1 : 1;
    return (a > b) - (a < b);
}

bool batch_run(batch *work, job_function *function, void *user) {
    const size_t count = work->plan.count;
    const size_t allowed = thread_count(work->call);
    batch_pass pass = {.work = work,
                       .function = function,
                       .user = user,
                       .queue = new_array(count, sizeof(planned_file *)),
                       .allowed = allowed,
                       .threads = count < allowed ? count : allowed,
                       .turnstile = PTHREAD_MUTEX_INITIALIZER,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .released = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < count; i++)
        pass.queue[i] = &work->plan.files[i];
    if (pass.threads > 1)
        qsort(pass.queue, count, sizeof(planned_file *), largest_first);
    progress_expect(count);

    pthread_t *threads = new_array(pass.threads, sizeof(pthread_t));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t running = 0;
    while (running + 1 < pass.threads &&
           pthread_create(&threads[running], &attributes, take_jobs, &pass) == 0)
        running++;
    take_jobs(&pass);
    while (running)
        pthread_join(threads[--running], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
    free(pass.queue);
    return !pass.failed && !work->plan.inputs.failed;
}

static void open_record(json_writer *json, const char *input, const char *output) {
    json_open_object(json, NULL);
    json_string(json, "input", input);
    if (output)
        json_string(json, "output", output);
}

/* As text if `json` is NULL. */
static void print_step(json_writer *json, const char *input, const char *output) {
    if (json) {
        open_record(json, input, output);
        json_close(json);
        return;
    }
    FILE *out = report_stream();
    print_safely(out, input);
    if (output) {
        fputs(" -> ", out);
        print_safely(out, output);
    }
    fputc('\n', out);
}

static bool print_steps(json_writer *json, const batch_plan *plan) {
    bool ok = !plan->inputs.failed;
    for (const planned_file *file = plan->files; file < plan->files + plan->count; file++) {
        const char *input = file->input->path;
        if (file->input->facts.kind == MISSING && !is_inline_input(plan, input)) {
            ok = report_error(input, "cannot read: No such file or directory");
            continue;
        }
        if (plan->variant_count == 0)
            print_step(json, input, NULL);
        for (size_t v = 0; v < plan->variant_count; v++)
            if (file->outputs[v])
                print_step(json, input, file->outputs[v]);
    }
    return ok;
}

bool batch_preview(const batch *work) {
    if (!option_given(work->call, "json"))
        return print_steps(NULL, &work->plan);
    json_writer json = json_start(report_stream());
    json_open_array(&json, "files", JSON_LINES);
    const bool ok = print_steps(&json, &work->plan);
    json_close(&json);
    json_close(&json);
    return ok;
}

static void print_reports(const batch *work) {
    FILE *out = report_stream();
    for (size_t i = 0; i < work->plan.count; i++)
        if (work->states[i].report)
            fputs(work->states[i].report, out);
}

static void print_records(const batch *work) {
    json_writer json = json_start(report_stream());
    json_open_array(&json, "files", JSON_LINES);
    for (size_t i = 0; i < work->plan.count; i++)
        if (work->states[i].report)
            json_add_items(&json, work->states[i].report);
    json_close(&json);
    json_open_array(&json, "failed", JSON_INLINE);
    for (size_t i = 0; i < work->plan.count; i++)
        if (work->states[i].failed)
            json_string(&json, NULL, work->plan.files[i].input->path);
    json_close(&json);
    json_close(&json);
}

bool batch_run_and_report(batch *work, job_function *function, void *user) {
    const bool ok = batch_run(work, function, user);
    if (option_given(work->call, "json"))
        print_records(work);
    else
        print_reports(work);
    return ok;
}

FILE *job_report(job *task) {
    return task->report.file ? task->report.file : or_exit(memory_stream_open(&task->report));
}

json_writer *job_open_record(job *task, const char *output) {
    if (!task->records.out)
        task->records = json_start_items(job_report(task), JSON_LINES);
    open_record(&task->records, task->input, output);
    return &task->records;
}

void job_record_change(job *task, size_t variant, bool changed) {
    if (!option_given(task->batch->call, "json"))
        return;
    json_writer *json = job_open_record(task, task->outputs[variant]);
    json_bool(json, "changed", changed);
    json_close(json);
}

bool job_decode(job *task, palut_image **image) {
    worker *self = task->worker;
    return (!task->batch->plan.variant_count || may_replace(self, task->bytes)) &&
           succeeded(self, palut_image_decode(self->context, task->bytes, image));
}

bool job_save_bytes(job *task, size_t variant, palut_bytes bytes, content_kind kind) {
    const invocation *call = task->batch->call;
    const char *output = task->outputs[variant];
    const char *subject = task->worker->subject;
    /* Replacing a file by itself would only set off the build rules that depend on it. */
    if (option_given(call, "in-place") && bytes.size == task->bytes.size &&
        memcmp(bytes.data, task->bytes.data, bytes.size) == 0)
        return true;
    const bool ok = (!option_given(call, "output-dir") || make_parents(output)) &&
                    save_bytes(task->worker, output, bytes, kind);
    task->worker->subject = subject;
    return ok;
}

bool job_save(job *task, size_t variant, palut_image *image) {
    const char *subject = task->worker->subject;
    if (option_given(task->batch->call, "strip"))
        palut_image_strip(image);
    palut_bytes bytes = {0};
    const bool ok = encode_image(task->worker, task->outputs[variant], image, &bytes) &&
                    job_save_bytes(task, variant, bytes, BINARY_CONTENT);
    palut_bytes_free(&bytes);
    task->worker->subject = subject;
    return ok;
}
