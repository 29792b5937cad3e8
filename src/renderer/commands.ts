import type { CommandSet } from './command'
import { viewCommands } from './frame/view-commands'

/** The palette, the shortcuts and the menus all come from these, in this order. */
export const COMMAND_SETS: readonly CommandSet[] = [viewCommands]
