// yard.c as a C++ game would write it, with ids that free themselves and errors as exceptions.
#include <navcore.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace {

void check(navCode code) {
    if (code != navCode_Ok) throw std::runtime_error(navGetError());
}

template <class Id, navCode (*destroy)(Id)> struct Owned {
    Id id{};
    Owned() = default;
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() { destroy(id); }
};

struct Baked : Owned<navBytesId, navDestroyBytes> {
    std::vector<uint8_t> bytes() const {
        size_t count = 0;
        navBytes_Get(id, nullptr, 0, &count);
        std::vector<uint8_t> bytes(count);
        check(navBytes_Get(id, bytes.data(), bytes.size(), &count));
        return bytes;
    }
};

struct Level {
    std::vector<navVec3> vertices{{0, 0, 0},  {0, 0, 12}, {20, 0, 12}, {20, 0, 0},
                                  {10, 0, 0}, {10, 3, 0}, {10, 3, 8},  {10, 0, 8}};
    // The floor, then the wall.
    std::vector<uint32_t> indices{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    navVec3 seed{2, 0, 2};

    navBakeDef def() const {
        navBakeDef def = navDefaultBakeDef();
        def.vertices = vertices.data();
        def.vertexCount = vertices.size();
        def.indices = indices.data();
        def.triangleCount = indices.size() / 3;
        def.seeds = &seed;
        def.seedCount = 1;
        return def;
    }
};

struct Map : Owned<navMapId, navDestroyMap> {
    explicit Map(const navBakeDef &level) {
        Baked baked;
        check(navBake(&level, &baked.id));
        const auto bytes = baked.bytes();
        navMapDef def = navDefaultMapDef();
        def.bytes = bytes.data();
        def.byteCount = bytes.size();
        check(navCreateMap(&def, &id));
    }

    void rebake(const navBakeDef &level, navVec3 min, navVec3 max) {
        Baked baked;
        check(navRebake(&level, id, min, max, &baked.id));
        const auto patch = baked.bytes();
        check(navMap_ApplyPatch(id, patch.data(), patch.size()));
    }
};

struct Crowd : Owned<navCrowdId, navDestroyCrowd> {
    std::vector<navUnitId> units;

    explicit Crowd(const Map &map) {
        navProfileDef def = navDefaultProfileDef();
        def.map = map.id;
        check(navCreateCrowd(&def, &id));
    }

    void send(navVec3 from, navVec3 to) {
        navUnitDef def = navDefaultUnitDef();
        def.position = from;
        def.speed = 2;
        check(navCrowd_AddUnit(id, &def, &units.emplace_back()));
        check(navCrowd_GoTo(id, units.back(), to));
    }

    navUnitState state(navUnitId unit) const {
        navUnitState state;
        check(navCrowd_GetUnit(id, unit, &state));
        return state;
    }
};

void print(int frame, navVec3 position) {
    uint32_t bits[3];
    std::memcpy(bits, &position, sizeof bits);
    std::printf("%d %08" PRIx32 " %08" PRIx32 " %08" PRIx32 "\n", frame, bits[0], bits[1], bits[2]);
}

} // namespace

int main() {
    Level level;
    Map map(level.def());

    navVolumeDef barrel = navDefaultVolumeDef();
    barrel.kind = navVolumeKind_Cylinder;
    barrel.base = {6, 0, 6};
    barrel.radius = 1;
    barrel.height = 2;
    navChangeId obstacle;
    check(navMap_AddObstacle(map.id, &barrel, &obstacle));

    Crowd crowd(map);
    for (float row = 2; row < 10; row++) crowd.send({2, 0, row}, {18, 0, row});

    for (int frame = 1; frame <= 450; frame++) {
        if (frame == 90) {
            level.indices.resize(6);
            map.rebake(level.def(), level.vertices[4], level.vertices[6]);
        }
        check(navCrowd_Update(crowd.id, 1.0f / 30));
        if (frame % 30 != 0) continue;
        for (navUnitId unit : crowd.units) print(frame, crowd.state(unit).pose.position);
    }
    const auto hasArrived = [&](navUnitId unit) { return crowd.state(unit).status == navStatus_Arrived; };
    std::printf("%td arrived\n", std::count_if(crowd.units.begin(), crowd.units.end(), hasArrived));
}
