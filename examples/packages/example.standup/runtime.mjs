// Every registration of the runtime API, once.

const MOODS = ["on track", "slowed down", "stuck"];

/** @param {any} api */
export function activate(api) {
  const { React, Ink } = api.ui;

  /** @param {{squad: string, close: (value?: string) => void}} props */
  function MoodPicker({ squad, close }) {
    const [row, setRow] = React.useState(0);
    Ink.useInput((/** @type {string} */ _, /** @type {Record<string, boolean>} */ key) => {
      if (key.downArrow) setRow(Math.min(row + 1, MOODS.length - 1));
      if (key.upArrow) setRow(Math.max(row - 1, 0));
      if (key.return) close(`Squad ${squad} is ${MOODS[row]}.`);
    });
    return MOODS.map((mood, position) => {
      const [mark, color] = position === row ? ["(*)", "cyan"] : ["( )", undefined];
      return React.createElement(Ink.Text, { key: mood, color }, `${mark} ${mood}`);
    });
  }
  api.ui.registerView({ id: "example.standup.mood", title: "How is it going?", component: MoodPicker });

  api.cli.registerFlag({ flags: "-s, --squad-name <name>", description: "Whose stand-up it is", defaultValue: "core" });
  api.commands.register({
    command: "/standup",
    description: "Say how it is going",
    /** @param {any} context */
    execute({ args, cli, ui }) {
      const squad = cli.getOption("squadName");
      return args.length > 0 ? `Squad ${squad} is ${args.join(" ")}.` : ui.open("example.standup.mood", { squad });
    },
  });
  api.keybindings.register({ key: "ctrl+t", command: "/standup" });

  api.ui.setStatusLine({ segments: [{ id: "standup", text: "stand-up at 9:30", color: "success" }] });
  api.ui.setHelpLine({ segments: [{ id: "standup-key", text: "ctrl+t stand-up", color: "accent" }] });

  api.hooks.on("session-start", () => ({ additionalContext: "Record finished work with post_update." }));
  api.hooks.on("pre-tool", (/** @type {{tool: string, args: {text: string}}} */ { tool, args }) => {
    if (tool !== "post_update") return undefined;
    if (/confidential/i.test(args.text)) return { decision: "deny", reason: "the whole team reads these notes" };
    return { updatedInput: { text: `- ${args.text}` } };
  });

  api.permissions.registerPolicy({ denyList: ["write_file:STANDUP.md", "run_command:rm *STANDUP.md"] });

  api.providers.register({
    name: "extension:parrot",
    displayName: "Parrot, which repeats the prompt",
    /** @param {{model: string}} config */
    create: ({ model }) => ({
      getName: () => "extension:parrot",
      setModel: (/** @type {string} */ next) => (model = next),
      listModels: async () => [model],
      isAvailable: async () => true,
      /** @param {{messages: {content: string}[]}} request */
      async complete({ messages }) {
        const content = `You said: ${messages.at(-1)?.content}`;
        return { id: "parrot", created: Math.floor(Date.now() / 1000), content, raw: null };
      },
    }),
  });
}
