export interface Options {
  defaultShell?: "auto" | "bash" | "sh" | "zsh" | "powershell" | "cmd";
  /** Milliseconds, for a call that names no limit. */
  timeout?: number;
  workingDirectory?: string;
  env?: Record<string, string>;
  allowedCommands?: string[];
  blockedCommands?: string[];
  /** Runs every command unjudged. The roots and the sandbox still hold. */
  dangerouslySkipSecurityChecks?: boolean;
  filesystem?: { allowRead?: boolean; allowWrite?: boolean; readRoots?: string[]; writeRoots?: string[] };
  agentWorkspace?: {
    agentId: string;
    enabled?: boolean;
    baseDir?: string;
    createIfMissing?: boolean;
    subdirs?: string[];
  };
  sandbox?: boolean;
  network?: boolean;
  hideSecrets?: boolean;
  passEnv?: string[];
  maxOutputBytes?: number;
  /** The tools' priority in the host's registry. */
  priority?: number;
  /** The executable. The default is `GATEWRIGHT_BIN`, else `gatewright` on the `PATH`. */
  binary?: string;
  /** Asks a person about a risky call. Without it such calls are refused. */
  approve?(request: { tool: string; input: unknown; reason: string }): boolean | Promise<boolean>;
}

export interface Context {
  options?: Options;
  logger?: { warn?(message: string): void };
  onActivate?(): unknown;
  onDeactivate?(): unknown;
}

export interface Response {
  success: boolean;
  output?: Record<string, unknown>;
  error?: string;
}

export interface ToolSpec {
  name: string;
  displayName: string;
  description: string;
  hasSideEffects: boolean;
  inputSchema: { required?: string[]; properties: Record<string, { type?: string }> };
}

export interface Tool extends ToolSpec {
  id: string;
  category: "system";
  execute(input: Record<string, unknown>, context?: unknown): Promise<Response>;
  validateArgs(input: Record<string, unknown>): { isValid: boolean; errors?: string[] };
}

export interface Pack {
  name: string;
  version: string;
  descriptors: { id: string; kind: "tool"; priority: number; payload: Tool }[];
  onActivate(): Promise<void>;
  onDeactivate(): Promise<void>;
}

export function createExtensionPack(context?: Context): Pack;
export default createExtensionPack;
