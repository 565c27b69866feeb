// The craze program: turns a command line into a call of the public API, and prints what comes
// back.
#include "base/guard.h"
#include "cli/print.h"
#include "cli/progress.h"
#include "cli/syntax.h"
#include "craze/craze.h"
#include "viewer/viewer.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

typedef struct program_state {
    int word_count;
    char **words;
    cz_arguments arguments;
    cz_progress_display display;
    cz_task task;
} program_state;

static void show_progress(void *user, const char *stage, double fraction) {
    program_state *program = user;
    const cz_arguments *arguments = &program->arguments;
    // The output of info is its answer, which a script may be reading.
    const bool answer_only = arguments->json || arguments->command == CZ_COMMAND_INFO;
    const bool has_window = arguments->command == CZ_COMMAND_VIEW;
    if (!arguments->quiet && !has_window && (program->display.terminal || !answer_only))
        cz_show_progress(&program->display, stage, fraction);
}

static void show_warning(void *user, const char *message) {
    program_state *program = user;
    cz_hide_progress(&program->display);
    fprintf(stderr, "warning: %s\n", message);
}

static void show_notice(void *user, const char *message) {
    program_state *program = user;
    cz_hide_progress(&program->display);
    if (!program->arguments.quiet || strstr(message, "warning: ") == message)
        fprintf(stderr, "%s\n", message);
}

static void show_summary(void *user, const char *json) {
    program_state *program = user;
    const bool asked_for = program->arguments.command == CZ_COMMAND_INFO;
    cz_hide_progress(&program->display);
    if (program->arguments.json)
        fputs(json, stdout);
    else if (asked_for || !program->arguments.quiet)
        cz_print_summary(json, asked_for);
}

static const char *const *settings_of(const cz_arguments *arguments) {
    return (const char *const *)arguments->settings.data;
}

static void run_mesh(const cz_arguments *arguments, const cz_monitor *monitor, cz_error *error) {
    cz_mesh_options options = cz_mesh_defaults();
    options.model = arguments->operand;
    options.output = arguments->output;
    options.settings = settings_of(arguments);
    options.replace = arguments->replace;
    cz_run_mesh(&options, monitor, error);
}

static void run_bake(const cz_arguments *arguments, const cz_monitor *monitor, cz_error *error) {
    cz_bake_options options = cz_bake_defaults();
    options.input = arguments->operand;
    options.folder = arguments->output;
    options.settings = settings_of(arguments);
    options.formats = arguments->formats;
    options.z_up = arguments->z_up;
    options.flat = arguments->flat;
    options.face_tags = arguments->face_tags;
    options.resume = arguments->resume;
    options.draft = arguments->draft;
    options.replace = arguments->replace;
    cz_run_bake(&options, monitor, error);
}

static void run_export(const cz_arguments *arguments, const cz_monitor *monitor, cz_error *error) {
    cz_export_options options = cz_export_defaults();
    options.bake = arguments->operand;
    options.folder = arguments->output;
    options.formats = arguments->formats;
    options.frames = arguments->frames;
    options.fps = arguments->fps;
    options.speed = arguments->speed;
    options.speed_ramp = arguments->speed_ramp;
    options.z_up = arguments->z_up;
    options.flat = arguments->flat;
    options.face_tags = arguments->face_tags;
    options.replace = arguments->replace;
    cz_run_export(&options, monitor, error);
}

static void run_preview(const cz_arguments *arguments, const cz_monitor *monitor, cz_error *error) {
    cz_preview_options options = cz_preview_defaults();
    options.input = arguments->operand;
    options.folder = arguments->output;
    options.settings = settings_of(arguments);
    options.frames = arguments->frames;
    options.view = arguments->view;
    options.turntable = arguments->turntable;
    options.width = arguments->resolution[0];
    options.height = arguments->resolution[1];
    options.wireframe = arguments->wireframe;
    options.explode = arguments->explode;
    options.sheet = arguments->sheet;
    options.video = arguments->video;
    options.format = arguments->formats;
    options.fps = arguments->fps;
    options.speed = arguments->speed;
    options.speed_ramp = arguments->speed_ramp;
    options.replace = arguments->replace;
    cz_run_preview(&options, monitor, error);
}

static void run_view(const cz_arguments *arguments, const cz_monitor *monitor, cz_error *error) {
    const cz_viewer_options options = {.input = arguments->operand,
                                       .settings = settings_of(arguments),
                                       .view = arguments->view,
                                       .width = arguments->resolution[0],
                                       .height = arguments->resolution[1],
                                       .wireframe = arguments->wireframe,
                                       .explode = arguments->explode,
                                       .speed = arguments->speed};
    cz_run_viewer(&options, monitor, error);
}

static void run_info(const cz_arguments *arguments, const cz_monitor *monitor, cz_error *error) {
    cz_info_options options = cz_info_defaults();
    options.input = arguments->operand;
    options.settings = settings_of(arguments);
    cz_run_info(&options, monitor, error);
}

static void run_command(program_state *program) {
    const cz_arguments *arguments = &program->arguments;
    cz_error *error = &program->task.error;
    cz_monitor monitor = cz_monitor_defaults();
    monitor.threads = arguments->threads;
    monitor.user = program;
    monitor.on_progress = show_progress;
    monitor.on_warning = show_warning;
    monitor.on_notice = show_notice;
    monitor.on_summary = show_summary;
    switch (arguments->command) {
    case CZ_COMMAND_MESH:
        run_mesh(arguments, &monitor, error);
        break;
    case CZ_COMMAND_BAKE:
        run_bake(arguments, &monitor, error);
        break;
    case CZ_COMMAND_EXPORT:
        run_export(arguments, &monitor, error);
        break;
    case CZ_COMMAND_PREVIEW:
        run_preview(arguments, &monitor, error);
        break;
    case CZ_COMMAND_VIEW:
        run_view(arguments, &monitor, error);
        break;
    case CZ_COMMAND_INFO:
        run_info(arguments, &monitor, error);
        break;
    case CZ_COMMAND_MATERIALS:
        cz_print_materials(arguments->operand, &program->task);
        break;
    case CZ_COMMAND_RANGE:
        cz_print_range(arguments->operand, &program->task);
        break;
    case CZ_COMMAND_NONE:
        cz_print_help(stderr, CZ_COMMAND_NONE);
        cz_set_error(&program->task, CZ_USAGE, "no command was given; name one of those above");
        break;
    }
}

static void run_program(void *context) {
    program_state *program = context;
    cz_arguments *arguments = &program->arguments;
    if (!cz_parse_arguments(program->word_count, program->words, arguments, &program->task))
        return;
    if (arguments->help)
        cz_print_help(stdout, arguments->command);
    else if (arguments->version)
        printf("craze %s\n", cz_version());
    else
        run_command(program);
}

int main(int word_count, char **words) {
    // A bake outlives the reader of its progress, and a limit on file size is an ordinary error.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    program_state program = {word_count, words, .display = cz_progress_display_create()};
    cz_task *task = &program.task;
    if (!cz_guard(run_program, &program))
        cz_set_error(task, CZ_INTERNAL, "out of memory; close other programs");
    if (fflush(stdout) != 0 && errno != EPIPE && task->error.status == CZ_OK)
        cz_set_error(task, CZ_IO, "cannot write to standard output (%s); check where it goes",
                     strerror(errno));
    cz_hide_progress(&program.display);
    if (task->error.status != CZ_OK)
        fprintf(stderr, "%s\n", task->error.message);
    cz_arguments_free(&program.arguments);
    cz_task_free(task);
    return (int)task->error.status;
}
