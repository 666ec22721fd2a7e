// Reads the package's public surface for scripts/api: the built declarations that its entry points
// reach, and the options of its command.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { readOptions } from '../../../scripts/api/commands.mjs'

const { SyntaxKind: Kind, SymbolFlags } = ts
const UNWRITTEN = new Set([
  Kind.ExportKeyword, Kind.DeclareKeyword, Kind.PublicKeyword, Kind.CommaToken, Kind.SemicolonToken
])

const has = (node, flag) => (ts.getCombinedModifierFlags(node) & flag) !== 0
const isOptional = (parameter) => Boolean(parameter.questionToken ?? parameter.dotDotDotToken)

const isHidden = (member) =>
  (member.name && ts.isPrivateIdentifier(member.name)) || has(member, ts.ModifierFlags.Private)

class Reader {
  surface = {}
  #checker
  #files
  #names = new Map()
  #visited = { given: new Set(), received: new Set() }
  #entry = ''

  /** @param {Map<string, string>} entries the file of declarations for each import path. */
  constructor(entries) {
    // Other packages' types are recorded by name, so only our own files need to be loaded.
    const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] }
    const host = ts.createCompilerHost(options, true)
    host.resolveModuleNameLiterals = (literals, from) => literals.map(({ text }) =>
      text.startsWith('.') ? ts.resolveModuleName(text, from, options, host) : {})
    const program = ts.createProgram([...entries.values()], options, host)
    this.#checker = program.getTypeChecker()
    this.#files = new Set(program.getSourceFiles())

    const exported = [...entries].flatMap(([entry, file]) => {
      const module = this.#checker.getSymbolAtLocation(program.getSourceFile(file))
      return this.#checker.getExportsOfModule(module).map((symbol) => ({ entry, symbol }))
    })
    for (const { entry, symbol } of exported) this.#addExport(entry, symbol)
    for (const { entry, symbol } of exported) {
      this.#entry = entry
      this.#visit(this.#resolve(symbol), false)
    }
  }

  #resolve(symbol) {
    return symbol.flags & SymbolFlags.Alias ? this.#checker.getAliasedSymbol(symbol) : symbol
  }

  #addExport(entry, symbol) {
    const target = this.#resolve(symbol)
    if (!this.#names.has(target)) this.#names.set(target, `${entry} ${symbol.name}`)
    const isValue = target.flags & SymbolFlags.Value &&
      !symbol.declarations.some(ts.isTypeOnlyImportOrExportDeclaration)
    const uses = [isValue && 'value', target.flags & SymbolFlags.Type && 'type'].filter(Boolean)
    this.surface[`export ${entry} ${symbol.name}`] = { uses }
  }

  #add(name, forms) {
    this.surface[name] ??= { forms: [] }
    this.surface[name].forms = [...new Set([...this.surface[name].forms, ...forms])]
  }

  // `isGiven` says that users make values of this type, and do not only receive them.
  #visit(symbol, isGiven) {
    const visited = this.#visited[isGiven ? 'given' : 'received']
    if (visited.has(symbol)) return
    visited.add(symbol)
    if (!this.#names.has(symbol)) this.#names.set(symbol, `${this.#entry} ${symbol.name}`)
    for (const node of symbol.declarations ?? []) {
      if (!this.#files.has(node.getSourceFile())) continue
      this.#addDeclaration(this.#names.get(symbol), node, isGiven && !ts.isClassDeclaration(node))
    }
  }

  #addDeclaration(name, node, isGiven) {
    if (ts.isFunctionDeclaration(node)) return this.#add(name, this.#formsOf(node, false))
    const isListed = node.type && (ts.isTypeLiteralNode(node.type) || ts.isUnionTypeNode(node.type))
    const body = isListed ? node.type : node
    const inner = body.members ?? body.types ?? []
    const head = this.#print(node, isGiven, new Set(isListed ? [body] : inner))
    this.#add(name, [head, ...(body.types ?? []).map((type) => this.#print(type, isGiven))])

    const members = (body.members ?? []).filter((member) => !isHidden(member))
    const nameOf = (member) => member.name?.getText() ?? '()'
    for (const member of members)
      this.#add(`${name}.${nameOf(member)}`, this.#formsOf(member, isGiven))
    // A new required member would break the code that makes such values. This is a string, where a
    // list would be free to grow.
    if (isGiven && body.members) {
      const required = members.filter((member) => !member.questionToken).map(nameOf)
      this.surface[name].required = [...new Set(required)].sort().join(' ')
    }
  }

  // One form for each number of arguments, so that a new optional parameter keeps the old forms.
  #formsOf(node, isGiven) {
    const optional = (node.parameters ?? []).filter(isOptional)
    return Array.from({ length: optional.length + 1 }, (_, count) =>
      this.#print(node, isGiven, new Set(optional.slice(count))))
  }

  #print(node, isGiven, omitted = new Set()) {
    return this.#tokens(node, isGiven, omitted).join(' ')
  }

  // The tokens of a node, without comments, separators or the names of parameters.
  #tokens(node, isGiven, omitted) {
    if (omitted.has(node) || ts.isJSDoc(node) || UNWRITTEN.has(node.kind)) return []
    if (ts.isStringLiteral(node)) return [`'${node.text}'`]
    if (ts.isIdentifier(node)) return [this.#word(node, isGiven)]
    if (ts.isToken(node)) return [node.getText()]
    // What is passed to a function goes the other way from the function itself.
    const direction = ts.isParameter(node) ? !isGiven : isGiven
    const tokens = node.getChildren().flatMap((child) => this.#tokens(child, direction, omitted))
    return tokens[0] === '|' ? tokens.slice(1) : tokens
  }

  #word(node, isGiven) {
    const found = this.#checker.getSymbolAtLocation(node)
    const symbol = found && this.#resolve(found)
    const declaration = symbol?.declarations?.[0]
    if (ts.isParameter(node.parent) || ts.isNamedTupleMember(node.parent)) return '_'
    if (!declaration) return node.text
    if (ts.isParameter(declaration)) return '_'
    if (ts.isTypeParameterDeclaration(declaration)) return this.#typeParameter(declaration)
    const holder = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration
    if (!ts.isSourceFile(holder.parent) || node.parent.name === node) return node.text
    this.#visit(symbol, isGiven)
    return symbol.name
  }

  // Numbers it among all the type parameters that are in scope.
  #typeParameter(declaration) {
    let number = declaration.parent.typeParameters?.indexOf(declaration) ?? 0
    for (let outer = declaration.parent.parent; outer; outer = outer.parent)
      number += outer.typeParameters?.length ?? 0
    return `T${number}`
  }
}

/**
 * @param {string} folder holds a package.json and what it names, already built.
 * @returns {import('../../../scripts/api/record.mjs').Surface}
 */
export function readPackage(folder = fileURLToPath(new URL('..', import.meta.url))) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const entries = Object.entries(manifest.exports)
    .filter(([, { types }]) => types && existsSync(join(folder, types)))
    .map(([path, { types }]) => [posix.join(manifest.name, path), join(folder, types)])
  const { surface } = new Reader(new Map(entries))
  for (const [name, path] of Object.entries(manifest.bin ?? {})) {
    const help = execFileSync(process.execPath, [join(folder, path), '--help'])
    Object.assign(surface, readOptions(name, help.toString()))
  }
  return surface
}
