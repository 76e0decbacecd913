// Written by `git vow install`; `git vow uninstall` removes it. For OpenCode 1 and 2.
import { spawn } from "node:child_process";

const COMMAND = "@COMMAND@";

/** Resolves to git-vow's answer, or to nothing if it has none or cannot start. */
function tell(event, payload) {
  return new Promise((resolve) => {
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: 120_000 };
    const hook = spawn("sh", ["-c", COMMAND, "sh", event], options);
    let output = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    hook.on("error", () => resolve({}));
    hook.on("close", () => resolve(output.endsWith("}\n") ? JSON.parse(output) : {}));
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

function watch(folderOf) {
  const calls = new Map();
  const said = new Map();
  const send = async (event, session_id, fields) =>
    tell(event, { session_id, cwd: await folderOf(session_id), ...fields });
  return {
    prompt: (session, prompt) => send("UserPromptSubmit", session, { prompt }),
    say: (session, text) => said.set(session, text),
    async before(session, tool_use_id, tool_name, tool_input) {
      const call = { tool_use_id, tool_name, tool_input };
      const answer = (await send("PreToolUse", session, call)).hookSpecificOutput;
      if (answer?.permissionDecision) throw new Error(answer.permissionDecisionReason);
      calls.set(tool_use_id, call);
    },
    async after(session, id, failed, exit_code) {
      const call = { ...calls.get(id), tool_response: { exit_code } };
      if (calls.delete(id)) await send(failed ? "PostToolUseFailure" : "PostToolUse", session, call);
    },
    async idle(session) {
      const last_assistant_message = said.get(session);
      said.delete(session);
      await send("Stop", session, { last_assistant_message });
    },
  };
}

async function version1({ directory }) {
  const vow = watch(() => directory);
  return {
    "chat.message": ({ sessionID }, { parts }) =>
      vow.prompt(sessionID, parts.find((part) => part.type === "text" && !part.synthetic)?.text),
    "tool.execute.before": ({ sessionID, callID, tool }, { args }) => vow.before(sessionID, callID, tool, args),
    "tool.execute.after": ({ sessionID, callID }, output) => vow.after(sessionID, callID, false, output?.metadata?.exit),
    "experimental.text.complete": async ({ sessionID }, { text }) => vow.say(sessionID, text),
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.GIT_VOW_SESSION = sessionID;
    },
    event: async ({ event }) => {
      if (event.type === "session.idle") await vow.idle(event.properties.sessionID);
    },
  };
}

async function version2(context) {
  // One service may hold the sessions of several projects.
  const vow = watch(async (sessionID) => {
    const session = await context.session.get({ sessionID }).catch(() => undefined);
    return (session?.location ?? context.location).directory;
  });
  await context.tool.hook("execute.before", (call) => vow.before(call.sessionID, call.id, call.tool, call.input));
  await context.tool.hook("execute.after", (call) =>
    vow.after(call.sessionID, call.id, call.status !== "completed", call.result?.metadata?.exit),
  );
  await context.session.hook("prompt", async ({ sessionID, prompt }) => {
    await vow.prompt(sessionID, prompt?.text);
  });
  const closing = new AbortController();
  const listen = async () => {
    for await (const { type, data } of context.event.subscribe({ signal: closing.signal })) {
      if (type === "session.text.ended") vow.say(data.sessionID, data.text);
      if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) await vow.idle(data.sessionID);
    }
  };
  listen().catch(() => {});
  return () => closing.abort();
}

export default { id: "git-vow", server: version1, setup: version2 };
