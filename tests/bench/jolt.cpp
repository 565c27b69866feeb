#include "jolt.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

using namespace JPH;

namespace {

// Jolt's defaults suit things of about this thickness, so lengths are scaled to make it so.
constexpr double DEFAULT_THICKNESS = 0.5;
constexpr int PAIRS_A_PIECE = 60;
constexpr size_t SCRATCH_BYTES = 1 << 29;

struct OneLayer final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override {
        return 1;
    }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer) const override {
        return BroadPhaseLayer(0);
    }
};

Vec3 vector_of(const double *v) {
    return Vec3(float(v[0]), float(v[1]), float(v[2]));
}

BodyCreationSettings body_for(const jolt_piece &piece, float scale) {
    Array<Vec3> points;
    for (int i = 0; i < piece.point_count; i++)
        points.push_back(vector_of(piece.points + 3 * i) * scale);
    const auto made = ConvexHullShapeSettings(points).Create();
    if (made.HasError()) {
        std::fprintf(stderr, "Jolt: %s\n", made.GetError().c_str());
        std::exit(1);
    }
    BodyCreationSettings body(made.Get(), vector_of(piece.position) * scale,
                              Quat(Vec4(vector_of(piece.rotation), float(piece.rotation[3]))),
                              EMotionType::Dynamic, 0);
    body.mLinearVelocity = vector_of(piece.velocity) * scale;
    body.mMaxLinearVelocity *= scale;
    return body;
}

} // namespace

double jolt_run(jolt_piece *pieces, int count, const jolt_settings *settings) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    const float scale = float(DEFAULT_THICKNESS / settings->thickness);
    const OneLayer layers;
    const ObjectVsBroadPhaseLayerFilter all_layers;
    const ObjectLayerPairFilter all_pairs;
    PhysicsSystem system;
    system.Init(count + 1, 0, PAIRS_A_PIECE * count, PAIRS_A_PIECE * count / 3, layers, all_layers,
                all_pairs);
    system.SetGravity(system.GetGravity() * scale);
    PhysicsSettings speeds; // those of a fall from a like height
    speeds.mPointVelocitySleepThreshold *= std::sqrt(scale);
    speeds.mMinVelocityForRestitution *= std::sqrt(scale);
    system.SetPhysicsSettings(speeds);
    BodyInterface &bodies = system.GetBodyInterfaceNoLock();
    Array<BodyID> ids;
    for (int i = 0; i <= count; i++) {
        BodyCreationSettings body =
            i < count ? body_for(pieces[i], scale)
                      : BodyCreationSettings(
                            new PlaneShape(Plane(Vec3::sAxisY(), 0), nullptr, 50 * scale),
                            RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, 0);
        body.mFriction = float(settings->friction);
        body.mRestitution = float(settings->restitution);
        ids.push_back(bodies.CreateAndAddBody(body, EActivation::Activate));
    }
    system.OptimizeBroadPhase();
    TempAllocatorImpl scratch(SCRATCH_BYTES);
    JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    const std::clock_t start = std::clock();
    for (double time = 0;
         time < settings->seconds && system.GetNumActiveBodies(EBodyType::RigidBody) > 0;
         time += settings->step)
        if (system.Update(float(settings->step), 1, &scratch, &jobs) != EPhysicsUpdateError::None) {
            std::fprintf(stderr, "Jolt dropped contacts; raise PAIRS_A_PIECE\n");
            std::exit(1);
        }
    const double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++)
            pieces[i].position[k] = bodies.GetPosition(ids[i])[k] / scale;
        for (int k = 0; k < 4; k++)
            pieces[i].rotation[k] = bodies.GetRotation(ids[i]).GetXYZW()[k];
    }
    return seconds;
}
