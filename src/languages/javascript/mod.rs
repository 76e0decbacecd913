//! JavaScript and TypeScript.

mod imported;
mod manifest;
mod node_modules;
mod setup;
mod syntax;
pub mod tools;

use super::UserFolder::{Cache, Data, Home, Library};
use super::{Generated, Installed, Language, Outputs, ProjectFiles, Sources, Toolchain};
use crate::base::words::{Phrases, Prefixes, Suffixes, Words};
use crate::shell::wildcard::Patterns;

const USER_SETTINGS: Words = Words(".npmrc .yarnrc.yml .config/pnpm/rc .config/pnpm/config.yaml");

pub static JAVASCRIPT: Language = Language {
    sources: Sources {
        reserved_test_folders: Words("__tests__ __mocks__"),
        test_frameworks: Words("jest vi"),
        harness_prefixes: Prefixes(
            "jest.config. jest.setup. jest-setup. vitest.config. vitest.setup. vitest.workspace. \
            setupTests. test-setup. .mocharc. karma.conf. ava.config. playwright.config. \
            cypress.config.",
        ),
        run_settings: Prefixes("vite.config. .taprc .nycrc"),
        test_exclusions: Phrases(&[
            "testPathIgnorePatterns",
            "testNamePattern",
            "--test-name-pattern",
            "--test-skip-pattern",
        ]),
        suppressions: Phrases(&["eslint-disable", "@ts-ignore", "@ts-nocheck", "@ts-expect-error"]),
        test_detection: Phrases(&["JEST_WORKER_ID", "env.VITEST", "NODE_TEST_CONTEXT"]),
        ..Sources::NONE
    },
    project: ProjectFiles {
        manifests: Words("package.json"),
        runner_manifests: Words("package.json"),
        lock_files: setup::LOCK_FILES,
        unread_dependencies: Suffixes("deno.json"),
        path_settings: Words("pnpm-workspace.yaml tsconfig.json"),
        archives: Suffixes(".tgz"),
        looked_up: Words("node_modules .node-version .nvmrc"),
        never_redacted: Words("package.json package-lock.json pnpm-lock.yaml"),
        always_committed: Patterns("package.json"),
        ..ProjectFiles::NONE
    },
    generated: Generated {
        folders: Words("node_modules"),
        installed: Words("node_modules"),
        rebuilt: Words("node_modules .next .nuxt .turbo .parcel-cache .svelte-kit .angular"),
        caching_programs: Words("tsc turbo nx"),
        always: Outputs {
            folders: Patterns(
                ".astro .contentlayer .docusaurus .expo .nx .nyc_output .open-next .output \
                .pnpm-store .react-router .swc .vite .yarn",
            ),
            files: Patterns("*.tsbuildinfo"),
        },
        if_ignored: Outputs {
            folders: Patterns("es esm cjs bower_components jspm_packages"),
            files: Patterns("*.js *.mjs *.cjs *.map *.d.ts *.node *.tgz"),
        },
        ..Generated::NONE
    },
    toolchain: Toolchain {
        programs: Words("node"),
        version_files: |env| USER_SETTINGS.iter().map(|file| env.home.join(file)).collect(),
        folders: &[
            (Home, Words(".bun .deno .fnm .node_modules .nodenv .nvm .volta")),
            (Library, Words("pnpm")),
            (Data, Words("fnm pnpm")),
        ],
        folder_variables: Words(
            "BUN_INSTALL COREPACK_HOME FNM_DIR NODE_PATH NVM_DIR PLAYWRIGHT_BROWSERS_PATH \
            PNPM_HOME VOLTA_HOME",
        ),
        caches: &[
            (Home, Words(".npm .pnpm-store .yarn")),
            (
                Cache,
                Words(
                    "Cypress deno ms-playwright node node-gyp pnpm prisma puppeteer typescript \
                    yarn",
                ),
            ),
        ],
        needed_caches: Words("Cypress ms-playwright node prisma puppeteer"),
        cache_variables: Words("YARN_CACHE_FOLDER npm_config_cache"),
        downloads: Words(".npm/_cacache .npm/_npx .bun/install/cache"),
        credentials: Words(".npmrc"),
        credential_variables: Words("NPM_CONFIG_USERCONFIG"),
        settings_with_logins: USER_SETTINGS,
        inherited: Prefixes("NVM_ FNM_ VOLTA_"),
        // Its notice would crowd the cause of a failure out of the last lines.
        clean_settings: &[("npm_config_update_notifier", "false")],
        destinations: &[
            ("COREPACK_HOME", "corepack"),
            ("YARN_GLOBAL_FOLDER", "yarn"),
            ("npm_config_cache", "npm-cache"),
            ("npm_config_prefix", "npm"),
        ],
        program_folders: Words("npm/bin"),
        ..Toolchain::NONE
    },
    installed: Installed {
        package_folder: Some(node_modules::FOLDER),
        imported: Some(imported::PACKAGES),
        ..Installed::NONE
    },
    tools: &tools::TOOLS,
    manifests: Some(&manifest::PackageJson),
    dialect: Some(&syntax::JavaScript),
    setup: Some(&setup::SETUP),
    ..Language::named("JavaScript", syntax::EXTENSIONS.0)
};
