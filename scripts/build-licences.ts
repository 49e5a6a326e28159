// Writes out/LICENCES.txt: the terms of the shipped models, and the licence of all code that is bundled or shipped.
import { existsSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }

interface Notice {
  title: string
  text: string
}

/** An entry of the list that Vite writes beside each bundle. */
interface Licensed {
  name: string
  version: string
  identifier?: string
  text?: string
}

const read = (path: string): string => readFileSync(path, 'utf8').trim()
const manifestOf = (name: string) => JSON.parse(read(`node_modules/${name}/package.json`))

function installed(name: string): Licensed {
  const folder = join('node_modules', name)
  const file = readdirSync(folder).find((each) => /^(licen[cs]e|copying)/i.test(each))
  const { version, license } = manifestOf(name)
  return { name, version, identifier: license, text: file && read(join(folder, file)) }
}

/** With all that they depend on: many libraries come with their dependencies built in, where Vite cannot see them. */
function withDependencies(names: string[]): string[] {
  const all = new Set(names.filter((name) => existsSync(`node_modules/${name}`)))
  for (const name of all) {
    for (const needed of Object.keys(manifestOf(name).dependencies ?? {})) {
      if (existsSync(`node_modules/${needed}`)) all.add(needed)
    }
  }
  return [...all]
}

function noticeOf({ name, version, identifier, text }: Licensed): Notice {
  if (!identifier && !text) throw new Error(`${name} states no licence`)
  return {
    title: `${name} ${version}${identifier ? ` (${identifier})` : ''}`,
    text: text ?? `Its package declares the ${identifier} licence, and holds no licence file.`,
  }
}

function noticesIn(pattern: string): Notice[] {
  const paths = globSync(pattern).sort()
  return paths.map((path) => ({ title: basename(path).replace(/\.\w+$/, ''), text: read(path) }))
}

const bundled = ['node', 'main', 'renderer'].flatMap((part): Licensed[] =>
  JSON.parse(read(`out/${part}/licences.json`)),
)
const names = withDependencies([...Object.keys(manifest.dependencies), ...bundled.map(({ name }) => name)])
const packages = new Map([...names.map(installed), ...bundled].map(noticeOf).map((notice) => [notice.title, notice]))
const sections = {
  'The shipped models': noticesIn('resources/*.md'),
  'Notices that the packages below do not carry themselves': noticesIn('packaging/licences/*.txt'),
  Packages: [...packages.keys()].sort().map((title) => packages.get(title)!),
}

const rule = (mark: string, title: string): string => `${mark.repeat(80)}\n${title}\n${mark.repeat(80)}`
const blocks = Object.entries(sections).flatMap(([heading, notices]) => [
  rule('=', heading),
  ...notices.map(({ title, text }) => `${rule('-', title)}\n\n${text}`),
])
const opening =
  `Lamina ${manifest.version} contains the work of others, on the terms below. ` +
  'This software is based in part on the work of the Independent JPEG Group.'
writeFileSync('out/LICENCES.txt', [opening, ...blocks].join('\n\n') + '\n')
