#!/usr/bin/env node
// Starts the rayprobe-dcl command.
import { main } from '../dist/dcl/command.js'

process.exitCode = await main(process.argv.slice(2))
