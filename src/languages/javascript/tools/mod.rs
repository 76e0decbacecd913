//! The runners, linters and package managers of JavaScript and TypeScript.

mod built_copy;
pub mod bun;
mod detect;
pub mod jest;
pub mod node;
mod package;
mod runners;
mod tap;

use crate::base::words::{Phrases, Prefixes, Words};
use crate::languages::checks::{ErrorSigns, Launch, Purpose, Tools};
use crate::languages::commands::Programs;
use crate::languages::declared::Declarations;
use crate::shell::wildcard::Patterns;
use package::PackageJson;
use runners::{Jest, Mocha, NodeTest, TestScript, Vitest};

pub static TOOLS: Tools = Tools {
    encloses: PackageJson::is_workspace,
    detect: detect::detect,
    test_files: Patterns(
        "*.test.js *.test.jsx *.test.ts *.test.tsx *.spec.js *.spec.jsx *.spec.ts *.spec.tsx \
        *.test.mjs *.test.cjs *.test.mts *.test.cts *.spec.mjs *.spec.cjs *.spec.mts *.spec.cts",
    ),
    runners: &[&Jest, &Vitest, &Mocha, &NodeTest, &bun::Bun, &tap::Ava, &tap::NodeTap, &TestScript],
    declared: Declarations {
        after_installing: detect::after_installing,
        tool_variables: Patterns(
            "NODE_OPTIONS NODE_VERSION NODE_V8_COVERAGE NPM_* npm_* YARN_* PNPM_* HUSKY",
        ),
        ..Declarations::NONE
    },
    prepare,
    programs: Programs {
        test: Words("jest vitest mocha ava playwright cypress"),
        lint: Words("eslint prettier biome oxlint stylelint"),
        types: Words("tsc vue-tsc tsgo svelte-check"),
        build: Words("webpack"),
        package_managers: Words("npm pnpm yarn bun deno"),
        launchers: Words("npm npx pnpm pnpx yarn bun bunx corepack node cross-env dotenv c8 nyc"),
        hosts: Words("turbo nx vite next"),
        subcommands: &[
            ("node check", Some(Purpose::Build)),
            ("deno check", Some(Purpose::Types)),
            ("vitest list", None),
            ("vitest bench", None),
            ("playwright codegen", None),
            ("playwright install", None),
            ("playwright show-report", None),
            ("cypress open", None),
            ("cypress verify", None),
        ],
        interchangeable: Words("npm pnpm yarn bun"),
        ..Programs::NONE
    },
    linter_settings: Prefixes("tsconfig .eslintrc .eslintignore eslint.config. biome.json"),
    errors: ErrorSigns {
        has_run: Phrases(&["expect(received)"]),
        does_not_load: Phrases(&["does not provide an export", "Cannot find module"]),
        wrong_module_system: Phrases(&[
            "is not defined in ES module scope",
            "ERR_REQUIRE_ESM",
            "Must use import to load ES Module",
            "Cannot use import statement outside a module",
        ]),
        lacks_a_name: Phrases(&["is not a function", "is not a constructor"]),
        not_installed: Phrases(&["cannot find module", "cannot find package"]),
        ..ErrorSigns::NONE
    },
    ..Tools::NONE
};

fn prepare(launch: &mut Launch) {
    launch.set("npm_config_update_notifier", "false");
    // Or pnpm would spend a minute trying to download the version that the project pins.
    launch.set("npm_config_manage_package_manager_versions", "false");
    // npm warns of every setting that it does not know.
    launch.set("npm_config_loglevel", "error");
}
