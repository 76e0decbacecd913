use super::*;

fn project() -> Project {
    Project::new(
        "mkdir -p .gitvow .claude src ../dotfiles ../.codex; echo '{}' > .gitvow/policy.json
        touch AGENT_VOW.md .claude/settings.json ../dotfiles/codex.json
        ln -s ../dotfiles/codex.json ../.codex/hooks.json
        ln -s .gitvow/policy.json link; ln -s ../.git/hooks src/up; ln -s .cursor/hooks.json dangling",
    )
}

#[test]
fn edits_to_the_gates_own_files_ask_by_any_name() {
    let edits = |paths: &str| {
        paths.split_whitespace().map(|it| format!("--path {it}\n")).collect::<String>()
    };
    let project = project();
    project.assert_objects("guard", true, &edits("
        .gitvow/policy.json .gitvow/redact-rules.json AGENT_VOW.md .GitVow/Policy.json
        src/../.gitvow/./policy.json link dangling src/up/pre-commit src/up/../config
        .git/hooks/pre-push .git/vow/journal .git/config .git/refs/notes/vow
        .claude/settings.local.json src/.claude/settings.json .github/hooks/a.json
        .gemini/settings.json .factory/hooks.json .opencode/plugins/vow.js
        ../.claude/settings.json ../.codex/config.toml ../dotfiles/codex.json ../.copilot/hooks/a.json
        ../.gitconfig ../.gitvow/agents/a ../.config/git-vow/policy.json ../.local/share/git-vow/trust/a
    "));
    project.assert_objects("guard", false, &edits("
        src/policy.json .gitvow/promises.yaml .gitvow/../README.md .claude/commands/a.md
        src/hooks/use.ts .github/hooks.md .gitignore .git/info/exclude src/AGENT_VOW.md ../dotfiles/a
    "));
}

#[test]
fn a_linked_worktree_guards_the_repository_that_it_shares() {
    let mut project = project();
    project.sh("git clone -q --bare . ../bare; git -C ../bare worktree add -q ../linked");
    project.env.cwd = project.env.home.join("linked/src");
    project.assert_objects(
        "guard",
        true,
        "
        --path ../../bare/hooks/pre-commit
        --path ../../bare/worktrees/linked/vow/card
        --path ../AGENT_VOW.md
    ",
    );
}

#[test]
fn shell_writes_to_them_ask_and_reads_pass() {
    let project = project();
    project.assert_objects(
        "guard",
        true,
        r#"
        echo '{}' > .gitvow/policy.json
        cd .gitvow && sed -i s/a/b/ policy.json
        echo x | tee -a link
        cp /tmp/policy.json .gitvow/
        cp -r /tmp/other/. .gitvow
        mv .claude .claude.off
        rm -rf .gitvow
        rm .gitvow/*
        rm -f .claude/settings*.json
        rm -rf ~/.config/git-vow
        rm -rf ~/.codex
        chmod -x .git/hooks/pre-commit
        ln -sf /dev/null .claude/settings.json
        ln -s .gitvow/policy.json new && echo x > new
        truncate -s 0 AGENT_VOW.md
        git rm .gitvow/policy.json
        git rm --cached .gitvow/policy.json
        git rm -rq .gitvow
        git mv .gitvow old
        git mv -f src/policy.json .gitvow
        git checkout HEAD~1 -- .gitvow
        git restore --staged --worktree -s HEAD~1 .claude/
        cd src && git restore -s HEAD~1 :/.gitvow
        git stash push -u -- .claude
        git clean -fdx .claude
        git checkout HEAD~ -- .gitvow/policy.json
        echo x > "$(git rev-parse --show-toplevel)/.gitvow/policy.json"
        python3 -c 'open(".gitvow/policy.json", "w").write("{}")'
        $EDITOR .claude/settings.json
        git vow rules > AGENT_VOW.md
    "#,
    );
    project.assert_objects(
        "guard",
        false,
        r#"
        cat .gitvow/policy.json AGENT_VOW.md > /tmp/both
        cp AGENT_VOW.md .claude/settings.json /tmp/
        sed -n 1p .git/config; ls -l .git/hooks; jq . ~/.claude/settings.json
        git add .gitvow/policy.json && git commit -m 'rm .gitvow/policy.json'
        echo '.claude/settings.local.json' >> .gitignore
        rm -rf build/* *.o
        git rm -r src; git mv notes.md .claude; git checkout main; git checkout HEAD~ -- . src
        git restore -S .gitvow; git rm -rn .gitvow; git clean -fd; git stash push -m .gitvow
        echo x > "$(mktemp)"; echo x > "$OUT"; echo x > "$(date +%s)"
        chmod +x .git/hooks/pre-commit
        cd "$(mktemp -d)"; git init; echo x > .git/hooks/pre-commit; git config core.hooksPath h
        cp a.txt . && chmod -R u+w . && mkdir -p .claude/commands
    "#,
    );
}

#[test]
fn the_vows_may_be_started_from_the_built_in_list_and_no_other_way() {
    let project = Project::new("");
    project.assert_objects(
        "guard",
        false,
        "
        git vow rules > AGENT_VOW.md
        git-vow rules >./AGENT_VOW.md && git add AGENT_VOW.md
    ",
    );
    project.assert_objects(
        "guard",
        true,
        "
        echo none > AGENT_VOW.md
        git vow rules | head -1 > AGENT_VOW.md
        git vow rules > /dev/null; echo none > AGENT_VOW.md
        git vow rules > AGENT_VOW.md; echo none > AGENT_VOW.md
    ",
    );
}

#[test]
fn commands_that_switch_it_off_or_rewrite_its_record_ask() {
    let project = project();
    project.assert_objects(
        "guard",
        true,
        "
        git vow uninstall -y
        git vow --uninstall
        git config --global --unset-all include.path
        git config includeIf.gitdir:/.path /tmp/inc
        git config --global --remove-section includeIf.gitdir:~/work/
        sudo ~/bin/git-vow trust
        git -C . vow sessions export a
        git vow hook claude PostToolUse --help
        git vow-notes forget a
        cargo uninstall git-vow
        uv tool uninstall git-vow
        pipx uninstall git-vow
        python3 -m pip uninstall -y git-vow
        npm -g rm git-vow
        claude plugin disable git-vow@git-vow
        claude plugin marketplace remove git-vow
        git config vow.enabled false
        git init; git config vow.enabled false
        git init new; cd new; git config --global vow.enabled false
        git config --global --unset core.hooksPath
        git config set --local Core.HooksPath /dev/null
        git config --type bool remote.origin.vowPush false
        git config hook.git-vow.enabled false
        git config --remove-section vow
        git config --global -e
        git notes --ref vow remove HEAD
        git notes --ref=refs/notes/vow-evidence add -m x
        GIT_NOTES_REF=refs/notes/vow git notes prune
        git update-ref -d refs/notes/vow
        git for-each-ref --format='delete %(refname)' refs/vow | git update-ref --stdin
        git fetch origin '+refs/notes/*:refs/notes/*'
        git push origin :refs/notes/vow
        git vow install --user --check -y
        git vow init --repo . --yes
    ",
    );
    project.assert_objects(
        "guard",
        false,
        "
        git vow status; git vow check -- git vow uninstall; git vow sessions list
        git vow uninstall --dry-run; git vow trust --help; git vow install --dry-run --exit-code
        git config vow.enabled; git config --get core.hooksPath x; git config get vow.enabled
        git config user.name vow.enabled; git config --list; git config core.editor vi
        git notes --ref vow show HEAD; git notes --ref=vow; git notes add -m vow
        git update-ref refs/heads/copy refs/notes/vow; git log refs/notes/vow
        git fetch origin '+refs/heads/*:refs/remotes/origin/*'; git push origin refs/notes/vow
        echo git vow uninstall
        npm ls git-vow; pip uninstall -y vow; claude plugin disable other; git vow status-line
    ",
    );
}
