//! CMake and Meson, with a build folder that the user has configured.

use super::ecosystems::Calc;
use super::runners::CLAIM;
use crate::support::{World, assert_claim};

const SOURCE: (&str, &str) = ("add.c", "int add(int a, int b) { return a + b; }\n");
const OTHERS: [(&str, &str); 2] = [
    (".gitignore", "/out\n"),
    (
        "tests/sums.c",
        "#include <assert.h>\n#include <stdlib.h>\nint add(int, int);\n\
        int main(int n, char **a) { assert(add(atoi(a[1]), atoi(a[2])) == atoi(a[3])); }\n",
    ),
];

/// The folder's objects are newer than the bug, and are built from the code without it.
fn assert_never_stale(world: &mut World, line: &str) {
    world.ok("touch -d yesterday add.c; head -c 5M /dev/zero > out/large");
    let before = world.ok("find out -type f -exec cksum {} +");
    for backend in ["landlock", "bubblewrap"] {
        world.set("GIT_VOW_SANDBOX", backend);
        let verdict = world.verify(CLAIM, &format!("--test-cmd '{line}'"));
        assert_claim(&verdict, "contradicted", "adds fails");
    }
    assert_eq!(world.ok("find out -type f -exec cksum {} +"), before);
}

#[test]
#[ignore = "needs CMake, make and bubblewrap"]
fn ctest_comes_before_a_makefile_and_keeps_the_users_options() {
    let lists = "cmake_minimum_required(VERSION 3.16)\nproject(calc C)\nif(CHECKED)
enable_testing()\nadd_executable(sums add.c tests/sums.c)\nadd_subdirectory(tests)\nendif()\n";
    let tests = "add_test(NAME zero COMMAND sums 0 0 0)\nadd_test(NAME adds COMMAND sums 2 3 5)\n";
    let others = [("CMakeLists.txt", lists), ("Makefile", "test:\n\techo demo\n")];
    let mut world = Calc {
        source: SOURCE,
        tests: ("tests/CMakeLists.txt", tests),
        others: &[OTHERS, others].concat(),
        by_hand: "cmake -B out/debug -DCHECKED=ON && cmake --build out/debug",
        failure: ("adds", "Assertion"),
        switch: ("2 3 5)", "2 3 5)\nset_tests_properties(adds PROPERTIES DISABLED ON)"),
    }
    .play();
    assert_never_stale(&mut world, "cd out/debug && ctest");
}

#[test]
#[ignore = "needs Meson, Ninja and bubblewrap"]
fn meson() {
    let build = "project('calc', 'c')\nsums = executable('sums', 'add.c', 'tests/sums.c')\n\
        if get_option('checked')\nsubdir('tests')\nendif\n";
    let tests =
        "test('zero', sums, args: ['0', '0', '0'])\ntest('adds', sums, args: ['2', '3', '5'])\n";
    let options = "option('checked', type: 'boolean', value: false)\n";
    let mut world = Calc {
        source: SOURCE,
        tests: ("tests/meson.build", tests),
        others: &[OTHERS, [("meson.build", build), ("meson_options.txt", options)]].concat(),
        by_hand: "meson setup out -Dchecked=true && meson test -C out",
        failure: ("adds", "Assertion"),
        switch: ("test('adds'", "# test('adds'"),
    }
    .play();
    assert_never_stale(&mut world, "meson test -C out");
}

#[test]
#[ignore = "needs CMake, GoogleTest and bubblewrap"]
fn each_case_of_a_googletest_program_is_named_and_fetched_sources_are_kept() {
    let lists = "cmake_minimum_required(VERSION 3.16)\nproject(calc CXX)\ninclude(CTest)
include(FetchContent)\nFetchContent_Declare(two URL $ENV{HOME}/two.tar)
FetchContent_MakeAvailable(two)\nadd_executable(sums sums_test.cc)
target_include_directories(sums PRIVATE ${two_SOURCE_DIR})
target_link_libraries(sums gtest_main gtest pthread)\nadd_test(NAME sums COMMAND sums)\n";
    let tests = "#include <gtest/gtest.h>\n#include <two.h>\n\
        TEST(Sums, Zero) { EXPECT_EQ(0 + 0, 0); }\nTEST(Sums, Adds) { EXPECT_EQ(1 + 1, TWO); }\n";
    let world = World::with(&[
        ("CMakeLists.txt", lists),
        ("sums_test.cc", tests),
        (".gitignore", "build\n"),
    ]);
    world.ok("cd ~; echo '#define TWO 2' > two.h; tar cf two.tar two.h");
    world.require("cmake -B build && rm ~/two.tar");
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");

    world.write(
        "CMakeLists.txt",
        &lists.replace("COMMAND sums", "COMMAND sums --gtest_filter=-*Adds:*None"),
    );
    let verdict = world.verify(CLAIM, "");
    assert_eq!(verdict["status"], "review_required", "{verdict:#}");
    assert!(verdict["signals"].to_string().contains("sums::Sums.Adds"), "{verdict:#}");
}
