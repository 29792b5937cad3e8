import { Command, CommanderError } from 'commander'
import { description, version } from '../../../../package.json'
import { describeFailure } from '../../workspace/failures'
import { COMMANDS } from './commands'
import { EXIT, tell, type ExitStatus } from './terminal'

/** Commander takes `-4` for a number, but these for options. A leading space keeps them arguments. */
const OTHER_NEGATIVE_LITERAL = /^-(?:0[xb]|\d+_|inf|nan)/i

const EPILOGUE = `
With no command, the paths open in the desktop window.

Examples:
${COMMANDS.map(({ examples }) => `  lirscope ${examples[0]}`).join('\n')}

Exit status: 0 fine; 1 a trap, a failed "; run:" line or an exceeded budget;
2 bad usage, invalid LIR, or nothing readable.`

export async function main(args: readonly string[]): Promise<ExitStatus> {
  // Whoever writes hears of the failure through the write's callback.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

  let status: ExitStatus = EXIT.fine
  const program: Command = new Command('lirscope')
    .description(description)
    .version(version)
    .exitOverride()
    .helpCommand(true)
    .showHelpAfterError('(--help shows the usage)')
    .addHelpText('after', EPILOGUE)
    .argument('[paths...]', '.lir files and dump folders')
    .action(async (paths: string[]) => {
      status = await (
        await import('./workbench')
      ).openWindow(
        paths,
        program.commands.map((command) => command.name())
      )
    })
  for (const { usage, summary, options, examples, load } of COMMANDS) {
    const command = program.command(usage).description(summary)
    for (const option of options) command.addOption(option)
    command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  lirscope ${example}`).join('\n')}`)
    command.action(async (...parsed) => {
      status = await (await load())(...(parsed as never[]))
    })
  }

  try {
    await program.parseAsync(
      args.map((arg) => (OTHER_NEGATIVE_LITERAL.test(arg) ? ` ${arg}` : arg)),
      { from: 'user' }
    )
    return status
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.refused
    for (const line of describeFailure(error).split('\n')) tell(line)
    return EXIT.refused
  }
}
