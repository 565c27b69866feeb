// Every command and flag, and the help made from them. docs/reference/commands.md is the long form.
#include "cli/syntax.h"

#include "render/preview.h"

const cz_command_syntax CZ_COMMANDS[] = {
    [CZ_COMMAND_MESH] =
        {"mesh", "MODEL", "FILE", "Turn a model into a breakable tet mesh",
         "MODEL is OBJ, PLY, STL, OFF, FBX, glTF, Collada or another format that Assimp reads,\n"
         "perhaps gzipped. It may be open, cross itself and come in parts. FILE's ending picks\n"
         "the format: .czm (keeps the surface, UVs and textures), .node (with .ele), .msh (Gmsh),\n"
         ".vtk or .mesh (Netgen). A scene can name FILE as its model.\n",
         "  craze mesh statue.fbx -o statue.czm --size 1.8 --tets 50000\n"
         "  craze mesh leaf.obj -o leaf.msh --thickness 0.002\n"},
    [CZ_COMMAND_BAKE] =
        {"bake", "SCENE.ini|MODEL", "DIR", "Simulate a shot, and export its frames",
         "A bare MODEL is dropped on the floor, from a height that breaks it unless you give one.\n"
         "The bake grows in DIR/partial/, and replaces an older bake in DIR only once it is\n"
         "complete. DIR/resolved.ini lists every value used; a copy makes a good scene file.\n",
         "  craze bake statue.obj -o take1\n"
         "  craze bake bowl.obj -o take2 --size 0.25 --material glass --drop 3\n"
         "  craze bake vase.ini -o take3 --format obj,ply --set scene.seed=3\n"
         "  craze bake vase.ini -o draft --draft --format none\n"},
    [CZ_COMMAND_EXPORT] = {"export", "DIR", NULL, "Export a bake again, without simulating",
                           "Output frame k shows the time (k - 1) * speed / fps.\n",
                           "  craze export take1 --format ply --out-up z\n"
                           "  craze export take1 --speed 0.1 --frames 100-200 -o slow\n"
                           "  craze export take1 --speed 1:1,12:1,13:0.1,16:0.1,18:1 -o ramp\n"},
    [CZ_COMMAND_PREVIEW] = {"preview", "THING", "DIR",
                            "Draw a bake, a model or a tet mesh as pictures or a video",
                            "Writes DIR/NAME_0001.png onward; with --sheet or --video, -o may be "
                            "left out. The camera\n"
                            "frames the action, unless the scene has a [camera]. The flags that "
                            "size and mesh a model\n"
                            "do not apply to a bake.\n",
                            "  craze preview take1 -o pictures --frames 10-30x2 --sheet sheet.jpg\n"
                            "  craze preview take1 -o pictures --turntable 24 --view fragments\n"
                            "  craze preview take1 --speed 0.1 --frames 100-200 --video slow.mp4\n"
                            "  craze preview statue.obj -o pictures --view tets\n"},
    [CZ_COMMAND_VIEW] = {"view", "THING", NULL, "Show a bake, a model or a tet mesh in a window",
                         "It follows a bake that is still running. Drag to orbit, turn the wheel "
                         "to zoom, and press\n"
                         "Space to play; H lists the other keys. It needs a display and SDL2.\n",
                         "  craze view take1\n"
                         "  craze view take1 --view stress --speed 0.1\n"
                         "  craze view statue.obj --view tets\n"},
    [CZ_COMMAND_INFO] = {"info", "THING", NULL, "Describe a model, a tet mesh or a bake",
                         "A model is meshed on trial, to show how well it will simulate.\n",
                         "  craze info statue.obj --size 1.8 --material stone\n"
                         "  craze info take1 --json\n"},
    [CZ_COMMAND_MATERIALS] = {"materials", "[NAME]", NULL, "List the material library",
                              "With a NAME, prints that material as a section for a scene file.\n",
                              "  craze materials\n"
                              "  craze materials glass >> vase.ini\n"},
    [CZ_COMMAND_RANGE] =
        {"range", "RANGE", NULL, "Read a range of frames or seeds, for a script",
         "RANGE is N, A-B, A-BxSTEP or a comma list of these. Prints a line for each\n"
         "part: its first number, its step and its limit, as seq takes them.\n",
         "  craze range 1,10-48x2\n"},
};

enum {
    MESH = 1 << CZ_COMMAND_MESH,
    BAKE = 1 << CZ_COMMAND_BAKE,
    EXPORT = 1 << CZ_COMMAND_EXPORT,
    PREVIEW = 1 << CZ_COMMAND_PREVIEW,
    VIEW = 1 << CZ_COMMAND_VIEW,
    INFO = 1 << CZ_COMMAND_INFO,
    MODEL = MESH | BAKE | PREVIEW | VIEW | INFO,
    ANY = (2 << CZ_COMMAND_NONE) - 1
};

// The help text follows these two.
#define STORE(kind, member, ...)                                                                   \
    .type = CZ_FLAG_##kind, .offset = offsetof(cz_arguments, member), .help = __VA_ARGS__
#define KEY(text) .type = CZ_FLAG_KEY, .help = (text)

const cz_flag CZ_FLAGS[] = {
    {"--output", "FILE", MESH, STORE(TEXT, output, "the tet mesh to write"), .letter = "-o"},
    {"--output", "DIR", BAKE | PREVIEW, STORE(TEXT, output, "the folder to write to"),
     .letter = "-o"},
    {"--output", "DIR", EXPORT, STORE(TEXT, output, "the folder to write to (default: the bake's)"),
     .letter = "-o"},

    {"--format", "LIST", BAKE | EXPORT,
     STORE(TEXT, formats, "obj, ply, glb, usda, dust, a comma list, or none (default obj)")},
    {"--format", "NAME", PREVIEW, STORE(TEXT, formats, "png (default), jpg, tga or bmp")},
    {"--frames", "RANGE", EXPORT | PREVIEW,
     STORE(TEXT, frames, "N, A-B, A-BxSTEP or a comma list of these (default: all)")},
    {"--fps", "N", EXPORT | PREVIEW, STORE(NUMBER, fps, "frames a second (default: the bake's)"),
     0.1, 1e9},
    {"--speed", "X", EXPORT | PREVIEW,
     STORE(SPEED, speed, "0.1 is tenfold slow motion; FRAME:X,FRAME:X is a ramp (default 1)"), 1e-6,
     1e6},
    {"--speed", "X", VIEW,
     STORE(NUMBER, speed,
           "0.1 is tenfold slow motion (default 1; slower for a bake of over 240 fps)"),
     1e-6, 1e6},
    {"--out-up", "y|z", BAKE | EXPORT, STORE(AXIS, z_up, "the up axis of the files (default y)")},
    {"--flat", NULL, BAKE | EXPORT, STORE(SWITCH, flat, "OBJ: one object and no groups")},
    {"--face-tags", NULL, BAKE | EXPORT,
     STORE(SWITCH, face_tags, "PLY: crack and fragment_id on faces too")},

    {"--turntable", "N", PREVIEW,
     STORE(WHOLE, turntable, "N views around it; of a bake, at --frames F (default: the last)"), 1,
     CZ_MOST_TURNTABLE},
    {"--view", "NAME", PREVIEW | VIEW,
     STORE(TEXT, view, "material (default), fragments, strain, stress or tets")},
    {"--wireframe", NULL, PREVIEW | VIEW,
     STORE(SWITCH, wireframe, "draw the edges of the triangles")},
    {"--explode", "X", PREVIEW | VIEW,
     STORE(NUMBER, explode, "move pieces apart by X times their distance from the middle"), 0,
     CZ_MOST_EXPLODE},
    {"--resolution", "WxH", PREVIEW | VIEW,
     STORE(RESOLUTION, resolution, "default 1280x720; at most as many pixels as 8192x8192")},
    {"--sheet", "FILE", PREVIEW,
     STORE(TEXT, sheet, "the pictures side by side, as .png, .jpg, .tga or .bmp")},
    {"--video", "FILE", PREVIEW,
     STORE(TEXT, video, "the pictures as .mp4, .mov or .gif; needs ffmpeg")},

    {"--material", "NAME", MODEL, KEY("one of 'craze materials' (default ceramic)")},
    {"--drop", "M", BAKE, KEY("height of the lowest point above the floor, in metres")},
    {"--size", "M", MODEL, KEY("scale the model so that its longest side is M metres")},
    {"--scale", "S", MODEL, KEY("or scale it by S, such as 0.01 for centimetres")},
    {"--up", "y|z", MODEL, KEY("the model's up axis (default y)")},
    {"--thickness", "M", MODEL, KEY("make it a shell M metres thick; none keeps it solid")},
    {"--tets", "N", MODEL, KEY("aim for N tets (default 20000)")},
    {"--set", "KEY=VALUE", BAKE, .type = CZ_FLAG_SETTING,
     .help = "overrule a scene key, as in body.vase.tets=8000; repeatable"},
    {"--draft", NULL, BAKE,
     STORE(SWITCH, draft, "a quick look: a quarter of the tets, and no debris")},
    {"--resume", NULL, BAKE,
     STORE(SWITCH, resume, "go on with a bake that was stopped, or lengthen a finished one")},
    {"--replace", NULL, MESH | BAKE | EXPORT | PREVIEW,
     STORE(SWITCH, replace, "replace files in the way, even if edited or not from craze")},
    {"--json", NULL, MESH | BAKE | INFO, STORE(SWITCH, json, "print only the summary, as JSON")},

    {"--threads", "N", ANY, STORE(WHOLE, threads, "default: every CPU that the process may use"), 1,
     256},
    {"--quiet", NULL, ANY, STORE(SWITCH, quiet, "no progress and no closing summary"),
     .letter = "-q"},
    {"--help", NULL, ANY, STORE(SWITCH, help, "show this help"), .letter = "-h"},
    {"--version", NULL, ANY, STORE(SWITCH, version, "show the version")},
    {0},
};

static void print_flags(FILE *stream, cz_command command) {
    fprintf(stream, "\nOptions:\n");
    for (const cz_flag *flag = CZ_FLAGS; flag->name; flag++) {
        if (!cz_takes_flag(command, flag))
            continue;
        char *form =
            cz_format("%s%s%s %s", flag->letter ? flag->letter : "", flag->letter ? ", " : "",
                      flag->name, flag->value ? flag->value : "");
        fprintf(stream, "  %-19s %s\n", form, flag->help);
        free(form);
    }
}

static void print_overview(FILE *stream) {
    fprintf(stream, "Usage: craze COMMAND [OPTION]...\n\n"
                    "Breaks models with finite elements, and writes the pieces for a renderer.\n"
                    "Units are metres, kilograms, seconds and degrees. Y is up.\n\n"
                    "Commands:\n");
    for (int i = 0; i < CZ_COMMAND_NONE; i++)
        fprintf(stream, "  %-19s %s\n", CZ_COMMANDS[i].name, CZ_COMMANDS[i].job);
    print_flags(stream, CZ_COMMAND_NONE);
    fprintf(stream, "\nExamples:\n"
                    "  craze bake statue.obj -o take1\n"
                    "  craze preview take1 -o take1/pictures\n"
                    "  craze bake --help\n\n"
                    "Exit status: 0 done, 1 internal error, 2 wrong usage, 3 bad input,\n"
                    "4 I/O failure, 5 the simulation diverged.\n");
}

void cz_print_help(FILE *stream, cz_command command) {
    if (command == CZ_COMMAND_NONE) {
        print_overview(stream);
        return;
    }
    const cz_command_syntax *syntax = &CZ_COMMANDS[command];
    fprintf(stream, "Usage: craze %s %s%s%s [OPTION]...\n\n%s.\n%s", syntax->name, syntax->operand,
            syntax->output ? " -o " : "", syntax->output ? syntax->output : "", syntax->job,
            syntax->details);
    print_flags(stream, command);
    fprintf(stream, "\nExamples:\n%s", syntax->examples);
}
