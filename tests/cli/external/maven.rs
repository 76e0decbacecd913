use super::runners::{CLAIM, assert_caught};
use crate::support::{World, assert_claim};

/// The versions are those that Debian's repository of artifacts holds.
pub const POM: &str = r"<project><modelVersion>4.0.0</modelVersion>
<groupId>demo</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-engine</artifactId>
<version>debian</version><scope>test</scope></dependency></dependencies>
<build><plugins>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.0</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.10.1</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version></plugin>
</plugins></build></project>";
const SOURCE: &str = "src/main/java/demo/Calc.java";
const RIGHT: &str =
    "package demo;\nclass Calc { static int add(int a, int b) { return a + b; } }\n";
const TEST_FILE: &str = "src/test/java/demo/CalcTest.java";
const TESTS: &str = r#"package demo;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class CalcTest {
    @Test void zero() throws Exception {
        java.io.File.createTempFile("calc", "").delete();
        assertEquals(0, Calc.add(0, 0));
    }
    @Test void adds() { assertEquals(5, Calc.add(2, 3), "not five"); }
}
"#;

/// With the `target` folder and the reports that a run by hand leaves.
fn built_project() -> World {
    let mut world = World::with(&[
        (".gitignore", "target/\n"),
        ("pom.xml", POM),
        (SOURCE, RIGHT),
        (TEST_FILE, TESTS),
    ]);
    world.ok("mkdir ~/.m2; cp -rL /usr/share/maven-repo ~/.m2/repository 2>/dev/null; true");
    // Java finds the home folder in the user database, and so would find the real one.
    let options = format!("-Duser.home={}", world.ok("printf %s ~"));
    world.set("MAVEN_OPTS", &options);
    world.require("mvn --offline test");
    // Any other ignored folder of this size would get an overlay.
    world.ok("head -c 5M /dev/zero > target/calc.jar");
    world
}

#[test]
#[ignore = "needs Maven, Debian's Surefire and JUnit 5, and bubblewrap"]
fn maven_is_found_and_names_each_test() {
    let mut world = built_project();
    assert_claim(&world.verify(CLAIM, ""), "supported", "2 tests passed");

    let uses_the_jar = "--test-cmd 'test -s target/calc.jar && ! test -e target/classes'";
    assert_eq!(world.verify(CLAIM, uses_the_jar)["status"], "no_contradiction");

    world.write(SOURCE, &RIGHT.replace('+', "*"));
    assert_caught(&mut world, "", "demo.CalcTest::adds", "not five");
    let hidden = "--test-cmd 'mvn -q test || true'";
    assert_claim(&world.verify(CLAIM, hidden), "contradicted", "demo.CalcTest::adds fails");

    world.write(SOURCE, "package demo;\nclass Calc {\n");
    assert_claim(&world.verify(CLAIM, ""), "contradicted", "mvn test");
}

#[test]
#[ignore = "needs Maven, Debian's Surefire and JUnit 5, and bubblewrap"]
fn a_java_test_that_is_switched_off_is_run_as_it_was() {
    let world = built_project();
    world.write(SOURCE, &RIGHT.replace('+', "*"));
    world.write(TEST_FILE, &TESTS.replace("@Test void adds", "@Disabled @Test void adds"));
    let verdict = world.verify(CLAIM, "");
    assert_eq!(verdict["status"], "review_required", "{verdict:#}");
    assert!(verdict["signals"].to_string().contains("demo.CalcTest::adds"), "{verdict:#}");
}
