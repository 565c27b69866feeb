// With m(a) = a a^T / |a|, and f+ and f- the forces from each tet's tensile and compressive stress,
//
//   tensor = (sum m(f+) - m(sum f+) - sum m(f-) + m(sum f-)) / 2
#include "fracture/separation.h"

#include "fem/element.h"
#include "fem/wall_element.h"
#include "material/tuning.h"
#include "math/eigen.h"

// A surface node has almost no cross-section along its outward normal. This share of
// (the volume of its tets)^(2/3) keeps rounding from breaking it there.
static const double LEAST_AREA = 0.1;

static cz_sym3 add_m(cz_sym3 tensor, cz_vec3 force, double factor) {
    const double length = cz_length(force);
    return length > 0 ? cz_sym3_add_outer(tensor, force, factor / length) : tensor;
}

// The tensor's eigenvalue under unit tension along `normal`.
static double carrying_area(const cz_fem_body *body, int node, cz_vec3 normal) {
    const int site = body->nodes.data[node].site;
    double sum_of_sizes = 0, sum = 0;
    for (int i = 0; i < cz_fem_star(body, site)->count; i++)
        if (cz_fem_node_at(body, cz_fem_star(body, site)->data[i]) == node) {
            const double area =
                cz_dot(normal, cz_fem_weighted_gradient(body, cz_fem_star(body, site)->data[i]));
            sum_of_sizes += fabs(area);
            sum += area;
        }
    return cz_max((sum_of_sizes - fabs(sum)) / 2,
                  LEAST_AREA * cz_square(cbrt(4 * body->nodes.data[node].volume)));
}

cz_separation cz_fem_separation(const cz_fem_body *body, int node) {
    const int site = body->nodes.data[node].site;
    // The forces of these tets do not follow from their stresses.
    if (body->sheet || cz_fem_is_on_a_face(body, site)) {
        const cz_eigen mean = cz_sym3_eigen(cz_fem_node_stress(body, node));
        return (cz_separation){mean.values[0], mean.vectors[0]};
    }
    cz_sym3 tensor = {0};
    cz_vec3 total_tensile = {0, 0, 0}, total_compressive = {0, 0, 0};
    for (int i = 0; i < cz_fem_star(body, site)->count; i++) {
        const int corner = cz_fem_star(body, site)->data[i];
        if (cz_fem_node_at(body, corner) != node)
            continue;
        const cz_sym3 stress = cz_fem_failure_stress(body, corner / 4);
        const cz_vec3 gradient = cz_fem_weighted_gradient(body, corner);
        const cz_vec3 tensile = cz_sym3_apply(cz_sym3_positive_part(stress), gradient);
        const cz_vec3 compressive = cz_sub(cz_sym3_apply(stress, gradient), tensile);
        tensor = add_m(add_m(tensor, tensile, 0.5), compressive, -0.5);
        total_tensile = cz_add(total_tensile, tensile);
        total_compressive = cz_add(total_compressive, compressive);
    }
    const cz_eigen eigen =
        cz_sym3_eigen(add_m(add_m(tensor, total_tensile, -0.5), total_compressive, 0.5));
    return (cz_separation){eigen.values[0] / carrying_area(body, node, eigen.vectors[0]),
                           eigen.vectors[0]};
}

// At a tip the stress along the crack is nearly that across it, so eigenvectors there are noise.
// The traction on the crack's own plane is not: it stands for K_I and K_II, and the crack turns to
// where their hoop stress is largest (Erdogan and Sih 1963).
cz_separation cz_tip_separation(cz_vec3 traction, cz_vec3 normal) {
    const double tension = cz_dot(traction, normal);
    const cz_vec3 shear = cz_add_scaled(traction, normal, -tension);
    // Pressure on the crack takes up as much shear by friction.
    const double opening = cz_max(0, tension),
                 sliding = CZ_TIP_SHEAR_WEIGHT * (cz_length(shear) + cz_min(0, tension));
    if (sliding <= 0)
        return (cz_separation){opening, normal};
    const double half =
        atan(2 * sliding / (opening + sqrt(cz_square(opening) + 8 * cz_square(sliding))));
    return (cz_separation){
        cz_square(cos(half)) * (opening * cos(half) + 3 * sliding * sin(half)),
        cz_add_scaled(cz_scale(normal, cos(2 * half)), cz_normalize(shear), sin(2 * half))};
}

cz_separation cz_fem_tip_separation(const cz_fem_body *body, int node, cz_vec3 normal) {
    return cz_tip_separation(cz_sym3_apply(cz_fem_node_stress(body, node), normal), normal);
}
