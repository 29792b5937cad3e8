#!/usr/bin/env node
import { main } from './hosts/cli/main'

process.exitCode = await main(process.argv.slice(2))
