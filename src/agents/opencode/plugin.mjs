// Written by `git vow install`; `git vow uninstall` removes it. For OpenCode 1 and 2.
import { spawn } from "node:child_process";

const COMMAND = "@COMMAND@";
/** With nobody watching, the end of a turn may wait ten minutes for a replay. */
const LONG_EVENTS = ["Stop", "Verdict"];

/** @typedef {Record<string, any>} Fields */
/** @typedef {(first: Fields, second: Fields) => Promise<unknown>} Hook */
/** @typedef {{ line?: string, context?: string, refusal?: string, sendBack?: string }} Answer */

/**
 * Resolves to git-vow's answer, which is empty if it has none or cannot start.
 * @type {(event: string, payload: Fields) => Promise<Answer>}
 */
const tell = (event, payload) =>
  new Promise((resolve) => {
    const timeout = LONG_EVENTS.includes(event) ? 660_000 : 120_000;
    const hook = spawn("sh", ["-c", COMMAND, "sh", event], { stdio: ["pipe", "pipe", "ignore"], timeout });
    let output = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    hook.on("error", () => resolve({}));
    hook.on("close", () => {
      const { systemMessage, reason, hookSpecificOutput: more } = output.endsWith("}\n") ? JSON.parse(output) : /** @type {Fields} */ ({});
      resolve({ line: systemMessage, context: more?.additionalContext, refusal: more?.permissionDecisionReason, sendBack: reason });
    });
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });

/** @type {(...texts: (string | undefined)[]) => string} */
const joined = (...texts) => texts.filter(Boolean).join("\n");

/**
 * What both versions share. A subagent has a session of its own, whose work counts as its parent's.
 * @param {(session: string) => Promise<{ parentID?: string, directory: string }>} describe
 * @param {(session: string, line: string) => void} show Puts a line before the person.
 */
function watch(describe, show) {
  /** @type {Map<string, string>} */
  const roots = new Map();
  /** @type {Map<string, string>} */
  const said = new Map();
  const inTurn = new Set();
  const sentBack = new Set();
  /** @type {Fields[]} */
  let running = [];
  /** What the models have said and spent, until git-vow is next called. @type {Fields[]} */
  let untold = [];
  let calls = 0;

  /** @type {(session: string) => Promise<string>} */
  const rootOf = async (session) => {
    const known = roots.get(session);
    if (known) return known;
    const { parentID } = await describe(session);
    const root = parentID ? await rootOf(parentID) : session;
    roots.set(session, root);
    return root;
  };
  /** @type {(event: string, session: string, fields?: Fields) => Promise<Answer>} */
  const send = async (event, session, fields) => {
    const [session_id, { directory: cwd }] = [await rootOf(session), await describe(session)];
    const messages = untold.filter((it) => it.root === session_id);
    untold = untold.filter((it) => it.root !== session_id);
    const answer = await tell(event, { session_id, cwd, messages, ...fields });
    if (answer.line) show(session_id, answer.line);
    return answer;
  };
  return {
    rootOf,
    /** Resolves to words for the agent. @type {(session: string, prompt?: string) => Promise<string>} */
    async prompt(session, prompt) {
      const isNew = !roots.has(session);
      if ((await rootOf(session)) !== session) return "";
      inTurn.add(session);
      said.delete(session);
      const greeting = isNew ? await send("SessionStart", session) : {};
      return joined(greeting.context, (await send("UserPromptSubmit", session, { prompt })).context);
    },
    /** @type {(session: string, message: { id?: string, model?: string, tokens?: Fields, text?: string }) => void} */
    note(session, message) {
      const root = roots.get(session);
      if (root) untold.push({ ...message, root, subagent: root !== session });
      if (root === session && message.text) said.set(session, message.text);
    },
    /** @type {(session: string, id: string, tool: string, input: Fields) => Promise<void>} */
    async before(session, id, tool_name, tool_input) {
      // The calls that one script makes share an id.
      const call = { tool_use_id: `${id}.${++calls}`, tool_name, tool_input };
      const { refusal } = await send("PreToolUse", session, call);
      if (refusal) throw new Error(refusal);
      const root = await rootOf(session);
      inTurn.add(root);
      running.push({ session, root, id, call });
    },
    /** The session that is about to run a command. @type {(command: string) => string | undefined} */
    runnerOf: (command) => running.filter((it) => it.call.tool_input?.command === command).pop()?.root,
    /**
     * Resolves to words for the agent. A call that failed has no `result`.
     * @type {(session: string, id: string, tool: string, result?: Fields) => Promise<string | undefined>}
     */
    async after(session, id, tool, result) {
      const index = running.findIndex((it) => it.session === session && it.id === id && it.call.tool_name === tool);
      if (index < 0) return undefined;
      const [{ call }] = running.splice(index, 1);
      return (await send(result ? "PostToolUse" : "PostToolUseFailure", session, { ...call, tool_response: result })).context;
    },
    /** @type {(session: string) => boolean} */
    isInTurn: (session) => inTurn.has(session),
    /**
     * `verdict` settles when the replay is over and its line has been shown.
     * @type {(session: string, mayGoOn: boolean) => Promise<{ sendBack?: string, verdict?: Promise<unknown> }>}
     */
    async end(session, mayGoOn) {
      inTurn.delete(session);
      if ((await rootOf(session)) !== session) return {};
      running = running.filter((it) => it.session !== session);
      const stop_hook_active = sentBack.delete(session) || !mayGoOn;
      const last_assistant_message = said.get(session);
      said.delete(session);
      const { sendBack } = await send("Stop", session, { last_assistant_message, stop_hook_active });
      if (!sendBack) return { verdict: send("Verdict", session) };
      sentBack.add(session);
      inTurn.add(session);
      return { sendBack };
    },
  };
}

/** @type {(input: Fields) => Promise<Record<string, Hook>>} */
const version1 = async ({ client, directory }) => {
  // It exits as soon as the session is idle, so a turn cannot go on.
  const isHeadless = process.argv.includes("run");
  const vow = watch(
    async (id) => ({ parentID: (await client.session.get({ path: { id } }).catch(() => {}))?.data?.parentID, directory }),
    (_, message) => {
      if (isHeadless) process.stderr.write(`${message}\n`);
      else client.tui.showToast({ body: { message, variant: "info", duration: 20_000 } }).catch(() => {});
    },
  );
  /** The agent and the model that the person chose, until a turn is stopped. @type {Map<string, Fields>} */
  const choices = new Map();
  /** @type {Promise<unknown>} */
  let ending = Promise.resolve();
  /** @param {string} id */
  const end = async (id) => {
    const choice = choices.get(id);
    const { sendBack: text, verdict } = await vow.end(id, !isHeadless && !!choice);
    if (text) await client.session.promptAsync({ path: { id }, body: { ...choice, parts: [{ type: "text", text }] } });
    if (isHeadless) await verdict;
  };
  /** @param {Fields} part */
  const isTyped = (part) => part.type === "text" && !part.synthetic;
  return {
    "chat.message": async ({ sessionID, variant }, { message, parts }) => {
      choices.set(sessionID, { agent: message.agent, model: message.model, variant });
      const text = await vow.prompt(sessionID, parts.find(isTyped)?.text);
      const id = `${parts.at(-1)?.id}vow`;
      if (text && parts.length) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": ({ sessionID, callID, tool }, { args }) => vow.before(sessionID, callID, tool, args),
    "tool.execute.after": async ({ sessionID, callID, tool }, result) => {
      const text = await vow.after(sessionID, callID, tool, { exit_code: result?.metadata?.exit, output: result?.metadata?.output });
      if (text && Array.isArray(result?.content)) result.content.push({ type: "text", text });
      else if (text && result) result.output = `${result.output ?? ""}\n\n${text}`;
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => vow.note(sessionID, { text }),
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.GIT_VOW_SESSION = await vow.rootOf(sessionID);
    },
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info, part } = properties ?? {};
      if (type === "message.updated" && info.finish) vow.note(info.sessionID, { id: info.id, model: info.modelID, tokens: info.tokens });
      if (type === "message.part.updated" && part.state?.status === "error") await vow.after(part.sessionID, part.callID, part.tool);
      if (type === "session.error") choices.delete(sessionID);
      if (type === "session.idle" && vow.isInTurn(sessionID)) ending = Promise.allSettled([ending, end(sessionID)]);
    },
    dispose: () => ending,
  };
};

/** @param {Fields & Record<"tool" | "session" | "shell", Fields & { hook(name: string, hook: (input: Fields) => Promise<unknown>): unknown }>} context */
async function version2(context) {
  // Version 1 calls this too.
  if (!context.tool) return undefined;
  /** Lines wait here while a session works, since any message would have its model answer. @type {Map<string, string>} */
  const held = new Map();
  /** The person sees the description, and the agent the text. @type {(session: string, text?: string, description?: string) => Promise<unknown>} */
  const post = async (sessionID, text, description) =>
    text && context.session.synthetic({ sessionID, text, description, resume: false }).catch(() => {});
  const vow = watch(
    // One service may hold the sessions of several projects.
    async (sessionID) => {
      const session = await context.session.get({ sessionID }).catch(() => undefined);
      return { parentID: session?.parentID, directory: (session?.location ?? context.location).directory };
    },
    (session, line) => (held.has(session) ? held.set(session, joined(held.get(session), line)) : post(session, line, line)),
  );
  await context.tool.hook("execute.before", (call) => vow.before(call.sessionID, call.id, call.tool, call.input));
  await context.tool.hook("execute.after", async ({ sessionID, id, tool, status, result }) => {
    const ended = { exit_code: result?.metadata?.exit, output: result?.output?.output, status: result?.metadata?.status };
    await post(sessionID, await vow.after(sessionID, id, tool, status === "completed" ? ended : undefined));
  });
  await context.shell.hook("create.before", async ({ command, env }) => {
    const session = vow.runnerOf(command);
    if (session) env.GIT_VOW_SESSION = session;
  });
  await context.session.hook("prompt", async ({ sessionID, prompt }) => {
    await post(sessionID, await vow.prompt(sessionID, prompt?.text));
  });
  await context.session.hook("experimental.idle", async ({ sessionID }) => {
    // Its events may not have reached us yet.
    const last = (await context.session.context({ sessionID }).catch(() => [])).at(-1);
    if (last?.type === "assistant") {
      const texts = last.content.map((/** @type {Fields} */ part) => part.type === "text" && part.text);
      vow.note(sessionID, { id: last.id, model: last.model?.id, tokens: last.tokens, text: joined(...texts) });
    }
    const { sendBack } = await vow.end(sessionID, true);
    if (sendBack) await context.session.synthetic({ sessionID, text: sendBack, description: sendBack.split("\n")[0] });
  });

  /** @type {Map<string, string>} */
  const models = new Map();
  /** @type {(type: string, data: Fields) => Promise<void>} */
  const hear = async (type, { sessionID, assistantMessageID: id, model, tokens, text }) => {
    if (type === "session.execution.started" && !held.has(sessionID)) held.set(sessionID, "");
    if (type === "session.step.started") models.set(sessionID, model?.id);
    if (type === "session.step.ended") vow.note(sessionID, { id, model: models.get(sessionID), tokens });
    if (type === "session.text.ended") vow.note(sessionID, { text });
    if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) {
      const lines = held.get(sessionID);
      held.delete(sessionID);
      await post(sessionID, lines, lines);
      // A turn that was cut short has had no idle hook.
      if (vow.isInTurn(sessionID)) await vow.end(sessionID, false);
    }
  };
  const closing = new AbortController();
  const listen = async () => {
    for await (const { type, data } of context.event.subscribe({ signal: closing.signal })) hear(type, data ?? {}).catch(() => {});
  };
  listen().catch(() => {});
  return () => closing.abort();
}

export default { id: "git-vow", server: version1, setup: version2 };
