// Rigid motion, bounds and statics are savings, and must not change what breaks. So a small scene
// with `deform = always` is the reference for the same scene on defaults.
//
// CRAZE_ORACLE_SCENES sets how many random scenes are baked.
#include "base/file.h"
#include "math/random.h"
#include "support/check.h"
#include "support/shots.h"

#include <stdio.h>

enum { SCENES = 12 };
// The two may differ where this factor on the reference's strength changes its outcome.
static const double MARGIN = 1.25;

typedef struct field {
    const char *name;
    double density, breaking_speed; // at which a bar that stops dead feels its strength
} field;

static const field MATTERS[] = {{"ceramic", 2400, 2.9},
                                {"glass", 2480, 3.4},
                                {"stone", 2640, 0.77},
                                {"plaster", 1170, 1.2},
                                {"ice", 917, 0.43}};

typedef struct subject {
    const field *made_of;
    double size;
    cz_random *random;
} subject;

static double between(const subject *body, double low, double high) {
    return low * pow(high / low, cz_random_unit(body->random));
}

static double speed_between(const subject *body, double low, double high) {
    return body->made_of->breaking_speed * between(body, low, high);
}

#define STEEL_BOX "shape = box\nmaterial = steel\nsolver = rigid\n"

// Each of these goes on from within the subject's section.
static char *dropped(const subject *body) {
    const double s = body->size, tilt = between(body, 1, 90), roll = between(body, 1, 90);
    return cz_format("shape = box\ndimensions = %g %g %g\nrotation = %g 0 %g\ndrop = 0.001\n"
                     "velocity = 0 %g 0\n",
                     s, s / 6, s / 3, tilt, roll, -speed_between(body, 0.4, 4));
}

static char *struck(const subject *body) {
    const double s = body->size, ball = s * between(body, 0.15, 0.5),
                 aside = between(body, 0.01, 0.3);
    return cz_format(
        "shape = box\ndimensions = %g %g %g\ndrop = 0\n[body ball]\nshape = sphere\n"
        "dimensions = %g %g %g\nmaterial = steel\nsolver = rigid\nposition = %g %g %g\n"
        "velocity = 0 0 %g\n",
        s, s / 2, s / 10, ball, ball, ball, s * aside, s / 3, -s / 20 - ball / 2 - 0.001,
        speed_between(body, 0.3, 4));
}

static char *on_a_tray(const subject *body) {
    const double s = body->size, speed = speed_between(body, 0.4, 4);
    return cz_format("shape = cylinder\ndimensions = %g %g %g\ndrop = 0.021\nvelocity = 0 %g 0\n"
                     "[body tray]\n" STEEL_BOX "dimensions = %g 0.02 %g\ndrop = 0.001\n"
                     "velocity = 0 %g 0\n",
                     s / 2, s, s / 2, -speed, s, s, -speed);
}

static char *under_a_weight(const subject *body) {
    const double s = body->size, ratio = between(body, 5, 200), speed = speed_between(body, 0.2, 3);
    const double height = ratio * body->made_of->density * CZ_PI / 6 / 8 * s / 7850;
    return cz_format("shape = sphere\ndimensions = %g %g %g\ndrop = 0\n[body weight]\n" STEEL_BOX
                     "dimensions = %g %g %g\ndrop = %g\nvelocity = 0 %g 0\n",
                     s / 2, s / 2, s / 2, s, height, s, s / 2 + 0.0002, -speed / sqrt(ratio));
}

static char *over_a_gap(const subject *body) {
    const double s = body->size, ratio = between(body, 1, 30),
                 speed = speed_between(body, 0.1, 1.5);
    const double height = ratio * body->made_of->density * s / 10 / 6 * 5 / 7850;
    return cz_format(
        "shape = box\ndimensions = %g %g %g\ndrop = 0.1\n[body weight]\n" STEEL_BOX
        "dimensions = %g %g %g\ndrop = %g\nvelocity = 0 %g 0\n"
        "[body a]\nshape = box\nsolver = static\ndimensions = %g 0.1 1\nposition = %g 0.05 0\n"
        "[body b]\nshape = box\nsolver = static\ndimensions = %g 0.1 1\nposition = %g 0.05 0\n",
        s, s / 10, s / 6, s / 5, height, s, 0.1002 + s / 10, -speed / sqrt(ratio), s / 5, s / 2,
        s / 5, -s / 2);
}

static char *softly_struck(const subject *body) {
    const double s = body->size;
    const bool lead = cz_random_unit(body->random) < 0.5;
    return cz_format("shape = box\ndimensions = %g %g %g\ndrop = 0\n[body ball]\nshape = sphere\n"
                     "dimensions = %g %g %g\nmaterial = %s\ntets = 100\nposition = 0 %g %g\n"
                     "velocity = 0 0 %g\n",
                     s, s / 2, s / 20, s / 4, s / 4, s / 4, lead ? "lead" : "rubber", s / 4,
                     -s / 40 - s / 8 - 0.001, speed_between(body, 0.5, 5) * (lead ? 1 : 6));
}

static char *make_scene(int seed) {
    static char *(*const KINDS[])(const subject *) = {dropped,        struck,     on_a_tray,
                                                      under_a_weight, over_a_gap, softly_struck};
    cz_random random = cz_random_create(14, (uint64_t)seed);
    subject body = {&MATTERS[(int)(cz_random_unit(&random) * CZ_COUNT_OF(MATTERS))], 0, &random};
    body.size = between(&body, 0.2, 0.5);
    char *rest = KINDS[seed % CZ_COUNT_OF(KINDS)](&body);
    char *scene =
        cz_format("material = %s\ntets = 400\nmin_piece = 0.05\n%s", body.made_of->name, rest);
    free(rest);
    return scene;
}

static bool breaks(const char *scene, const char *deform, double fragility) {
    baked_shot shot = bake_shot("[scene]\nfps = 50\nframes = 2\n[body subject]\ndeform = %s\n"
                                "fragility = %g\n%s",
                                deform, fragility, scene);
    const bool broke = shot_pieces(&shot, 0, 0)->count > 1;
    baked_shot_free(&shot);
    return broke;
}

TEST(defaults_break_what_finite_elements_throughout_break) {
    const char *asked = getenv("CRAZE_ORACLE_SCENES");
    const int count = asked ? (int)strtol(asked, NULL, 10) : SCENES;
    int broken = 0, marginal = 0, wrong = 0;
    for (int seed = 0; seed < count; seed++) {
        char *scene = make_scene(seed);
        const bool found = breaks(scene, "auto", 1), expected = breaks(scene, "always", 1);
        broken += expected;
        if (found != expected && breaks(scene, "always", found ? MARGIN : 1 / MARGIN) == found) {
            marginal++;
        } else if (found != expected) {
            wrong++;
            printf("scene %d %s only on defaults:\n%s", seed, found ? "breaks" : "holds", scene);
        }
        free(scene);
    }
    printf("%d scenes: %d break in the reference, %d differ within the margin and %d beyond it\n",
           count, broken, marginal, wrong);
    assert_in_range(broken, count / 6, count - count / 6);
    assert_int_equal(wrong, 0);
}

// A slab whose second end lands harder, and a fast rubber ball.
TEST(defaults_miss_no_blow_that_falls_within_one_step) {
    static const int SEEDS[] = {126, 269, 293};
    for (int i = 0; i < CZ_COUNT_OF(SEEDS); i++) {
        char *scene = make_scene(SEEDS[i]);
        assert_true(breaks(scene, "always", 1 / MARGIN) && breaks(scene, "auto", 1));
        free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_break_what_finite_elements_throughout_break),
        cmocka_unit_test(defaults_miss_no_blow_that_falls_within_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
