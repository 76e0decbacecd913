// Loaded into every Node process of a replay. In one that is a test runner, it asks for a report
// beside this file, and turns off watching and the writing of snapshots.
'use strict';
const fs = require('fs');
const path = require('path');

const { env } = process;
const stem = path.join(__dirname, `${Date.now()}-${process.pid}`);
const lcov = `${stem}.coverage/lcov.info`;
const UNWANTED = /^(-u|--(update|updateSnapshot|update-snapshots?|test-update-snapshots|watch|watchAll|ui|ci|json|run)(=.*)?)$/;

// Tests may start runners of their own, which are no part of the suite.
/** @type {() => void} */
function stopSpreading() {
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? '').replace(` --require=${JSON.stringify(__filename)}`, '');
}

// Whether a file's tests are this shard's to run.
/** @type {(file?: string) => boolean} */
function isOwn(file) {
  if (!env.GIT_VOW_PART) return true;
  const { files, only } = JSON.parse(env.GIT_VOW_PART);
  return files.includes(path.relative('.', file ?? '')) === only;
}

// An empty report is what a runner leaves that exits before its end.
/** @type {(kind: string) => string} */
function startReport(kind) {
  const report = `${stem}.${kind}`;
  fs.writeFileSync(report, '');
  env.CI = 'true';
  if (env.GIT_VOW_COVERAGE) process.on('exit', anchorCoverage.bind(null, process.cwd()));
  return report;
}

// Only this process knows the folder that the report's paths count from.
/** @type {(folder: string) => void} */
function anchorCoverage(folder) {
  if (!fs.existsSync(lcov)) return;
  /** @type {(line: string, file: string) => string} */
  const anchor = (_, file) => `SF:${path.resolve(folder, file)}`;
  fs.writeFileSync(lcov, fs.readFileSync(lcov, 'utf8').replace(/^SF:(.*)$/gm, anchor));
}

// Takes out the options, with their values, that ours would clash with.
/** @type {(args: string[], valued: RegExp) => string[]} */
function without(args, valued) {
  /** @type {(index: number) => boolean} */
  const isValue = (index) => valued.test(args[index - 1] ?? '') && !args[index - 1].includes('=');
  return args.filter((arg, index) => !UNWANTED.test(arg) && !valued.test(arg) && !isValue(index));
}

/** @type {(args: string[], options: string[]) => void} */
function setArguments(args, options) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  process.argv.splice(2, Infinity, ...args.slice(0, end), ...options, ...args.slice(end));
  stopSpreading();
}

/** @type {(arg: string) => boolean} */
const isBail = (arg) => /^(-b|--bail)(=|$)/.test(arg);

/** @type {() => void} */
function jest() {
  let args = without(process.argv.slice(2), /^--outputFile(=|$)/);
  const options = ['--ci', '--json', '--watchAll=false', `--outputFile=${startReport('jest.json')}`];
  if (env.GIT_VOW_BAIL && !args.some(isBail)) options.push('--bail=1');
  if (env.GIT_VOW_COVERAGE) {
    args = without(args, /^--coverage(Directory|Threshold)(=|$)/);
    args = args.filter((arg) => !/^--(no-)?coverage(=|$)/.test(arg));
    options.push('--coverage', '--coverageReporters=lcovonly', '--coverageThreshold={}');
    options.push(`--coverageDirectory=${path.dirname(lcov)}`);
  }
  setArguments(args, options);
}

/** @type {(script: string) => void} */
function vitest(script) {
  let args = without(process.argv.slice(2), /^--outputFile(\.json)?(=|$)/).filter((it) => it !== '-w');
  if (['list', 'bench', 'init'].includes(args[0])) return;
  if (['watch', 'dev'].includes(args[0])) args[0] = 'run';
  const options = ['--run', '--reporter=default', '--reporter=json'];
  options.push(`--outputFile.json=${startReport('vitest.json')}`);
  if (env.GIT_VOW_BAIL && !args.some(isBail)) options.push('--bail=1');
  delete env.UPDATE_SNAPSHOT;
  const folders = require('module').createRequire(script).resolve.paths('x') ?? [];
  /** @type {(name: string) => boolean} */
  const isInstalled = (name) => folders.some((it) => fs.existsSync(`${it}/@vitest/coverage-${name}`));
  const provider = env.GIT_VOW_COVERAGE && ['v8', 'istanbul'].find(isInstalled);
  if (provider) {
    args = without(args, /^--coverage\.(provider|reportsDirectory)(=|$)/);
    args = args.filter((arg) => !/^--(no-)?coverage(\.enabled)?(=|$)/.test(arg));
    options.push('--coverage.enabled', '--coverage.reportOnFailure', '--coverage.reporter=lcovonly');
    options.push(`--coverage.provider=${provider}`, `--coverage.reportsDirectory=${path.dirname(lcov)}`);
  }
  setArguments(args, options);
}

// These two print TAP, and their empty report says only that they ran.
/** @type {() => void} */
function ava() {
  const args = without(process.argv.slice(2), /^--tap=/).filter((it) => !/^(-[tw]|--tap)$/.test(it));
  if (['debug', 'reset-cache'].includes(args[0])) return;
  startReport('ava');
  setArguments(args, ['--tap']);
}

/** @type {() => void} */
function nodeTap() {
  const args = without(process.argv.slice(2), /^(-R|--reporter)(=|$)/).filter((it) => !/^(-R|--snapshot$)/.test(it));
  if (/^(build|config|list|plugin|repl|replay|report|versions)$/.test(args[0])) return;
  delete env.TAP_SNAPSHOT;
  startReport('node-tap');
  setArguments(args, ['--reporter=tap']);
}

// Mocha has one reporter, which is the project's. So we listen to the run, and report as jest does.
/**
 * @typedef {{type: string, file?: string, title: string, titlePath: () => string[]}} Runnable
 * @typedef {{name: string, status: string, message: string, assertionResults: object[]}} FileResult
 * @typedef {{options: {parallel?: boolean}, files: string[], suite: Record<string, Runnable[]>}} Mocha
 * @param {string} root
 */
function mocha(root) {
  const main = ['lib/mocha.cjs', 'lib/mocha.js'].map((it) => path.join(root, it)).find(fs.existsSync);
  if (!main) return;
  const { prototype } = require(main);
  const { run } = prototype;
  const noWatch = process.argv.filter((arg) => !/^(-w|--watch)$/.test(arg));
  process.argv.splice(0, Infinity, ...noWatch);
  /** @type {(this: Mocha, ...args: unknown[]) => unknown} */
  prototype.run = function (...args) {
    prototype.run = run;
    stopSpreading();
    const report = startReport('mocha.json');
    /** @type {Record<string, FileResult>} */
    const files = {};
    /** @type {(status: string) => (test: Runnable, error?: Error) => void} */
    const note = (status) => (test, error) => {
      const name = test.file ?? 'mocha';
      const file = (files[name] ??= { name, status: 'passed', message: '', assertionResults: [] });
      const message = error ? String(error.stack ?? error.message) : '';
      const ancestorTitles = test.titlePath().slice(0, -1);
      if (test.type === 'hook') Object.assign(file, { status, message });
      else file.assertionResults.push({ ancestorTitles, title: test.title, status, failureMessages: [message] });
    };
    // Every file is loaded by now, so their root hooks stay. In parallel, none is.
    if (this.options.parallel) this.files = this.files.filter(isOwn);
    /** @type {(it: Runnable) => boolean} */
    const isInOwnFile = (it) => isOwn(it.file);
    for (const kind of ['suites', 'tests']) this.suite[kind] = this.suite[kind].filter(isInOwnFile);
    if (env.GIT_VOW_BAIL) prototype.bail.call(this, true);
    const runner = run.apply(this, args);
    runner.on('pass', note('passed')).on('fail', note('failed')).on('pending', note('pending'));
    const end = () => fs.writeFileSync(report, JSON.stringify({ testResults: Object.values(files) }));
    return runner.prependListener('end', end);
  };
}

// Node has read its own options by now, so it is started again with ours.
/** @type {() => void} */
function nodeTest() {
  env.GIT_VOW_NODE_REPORT = startReport('node.jsonl');
  const given = process.execArgv.filter((arg) => !UNWANTED.test(arg));
  /** @type {(option: string) => number} */
  const count = (option) => given.filter((arg) => arg.split('=')[0] === option).length;
  /** @type {(name: string, to: string) => string[]} */
  const reporter = (name, to) => [`--test-reporter=${name}`, `--test-reporter-destination=${to}`];
  const options = count('--test-reporter') ? [] : ['--test-reporter=spec'];
  if (!count('--test-reporter-destination')) options.push('--test-reporter-destination=stdout');
  options.push(...reporter(__filename, 'stdout'));
  if (env.GIT_VOW_COVERAGE && 'lcov' in require('node:test/reporters')) {
    fs.mkdirSync(path.dirname(lcov));
    options.push('--experimental-test-coverage', ...reporter('lcov', lcov));
  }
  const args = [...given, ...options, ...process.argv.slice(1)];
  process.exit(require('child_process').spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1);
}

const nodeReport = env.GIT_VOW_NODE_REPORT ?? '';
/** @type {(event: object) => void} */
const record = (event) => fs.appendFileSync(nodeReport, `${JSON.stringify(event)}\n`);

// Node passes a file that exits with 0, however early.
/** @type {() => void} */
function nodeTestFile() {
  stopSpreading();
  delete env.GIT_VOW_NODE_REPORT;
  const file = process.argv[1];
  if (!isOwn(file)) process.exit(0);
  let drained = false;
  process.on('beforeExit', () => (drained = true));
  process.on('exit', () => drained || record({ type: 'exit', file }));
}

// This file is also the reporter that `nodeTest` names.
/**
 * @typedef {{type?: string, error?: Error}} Details
 * @typedef {{name: string, nesting: number, file?: string, message?: string, details?: Details,
 *   skip?: boolean | string, todo?: boolean | string}} TestData
 * @param {AsyncIterable<{type: string, data: TestData}>} events
 */
// eslint-disable-next-line require-yield -- Node wants a generator, and the report goes to a file.
module.exports = async function* (events) {
  for await (const { type, data } of events) {
    if (!/^test:(enqueue|start|pass|fail|stderr)$/.test(type)) continue;
    const { name, nesting, details, message } = data;
    const file = data.file?.startsWith('file:') ? require('url').fileURLToPath(data.file) : data.file;
    const error = details?.error && require('util').inspect(details.error.cause ?? details.error);
    const skipped = [data.skip, data.todo].some((it) => it !== undefined && it !== false);
    const isFile = nesting === 0 && path.resolve(name) === file;
    if (isFile && !isOwn(file)) continue;
    const kind = isFile ? 'file' : details?.type === 'suite' ? 'suite' : 'test';
    record({ type: type.slice(5), kind, file: file && path.resolve(file), name, nesting, skipped, text: error ?? message });
  }
  record({ type: 'end' });
};

if (require('worker_threads').isMainThread) {
  const script = fs.existsSync(process.argv[1] ?? '') ? fs.realpathSync(process.argv[1]) : '';
  if (nodeReport) {
    if (env.NODE_TEST_CONTEXT) nodeTestFile();
  } else if (process.execArgv.includes('--test')) {
    nodeTest();
  } else if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(script)) {
    jest();
  } else if (script.endsWith('/vitest/vitest.mjs')) {
    vitest(script);
  } else if (/\/ava\/(entrypoints\/)?cli\.m?js$/.test(script)) {
    ava();
  } else if (/\/tap\/(bin\/run\.js|dist\/esm\/run\.mjs)$/.test(script)) {
    nodeTap();
  } else if (/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.js)?$/.test(script)) {
    mocha(script.slice(0, script.lastIndexOf('/mocha/') + '/mocha'.length));
  }
}
