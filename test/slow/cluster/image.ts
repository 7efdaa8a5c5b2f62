import { execFile } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from '../../support/programs.ts';
import { CHECKOUT, temporaryFolder } from '../up-process.ts';

const linesOf = (name) =>
  readFileSync(join(CHECKOUT, name), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));

const stages = [];
for (const line of linesOf('Dockerfile')) {
  const [instruction, ...words] = line.split(' ');
  if (instruction === 'FROM') stages.push({ base: words[0], name: words[2], steps: [] });
  else stages.at(-1).steps.push({ instruction, words });
}

/** The program that stands in for the base image, such as node24. */
export const IMAGE_NODE = stages[0].base.replace(/^node:(\d+).*/, 'node$1');

function copyFromContext(source, target) {
  if (!linesOf('.dockerignore').includes(`!${source.split('/')[0]}`)) throw new Error(`${source} is ignored`);
  const filter = (path) => !/(^node_modules|\.test\.ts)$/.test(basename(path));
  cpSync(join(CHECKOUT, source), target, { recursive: true, filter });
}

/** Follows a stage of the Dockerfile in a folder that stands for /app. Default: the last stage. */
export async function buildImage(target, args = {}, built = new Map()) {
  const stage = target ? stages.find(({ name }) => name === target) : stages.at(-1);
  if (built.has(stage)) return built.get(stage);
  const image = { root: temporaryFolder(), env: {} };
  if (stage.base.startsWith('node:')) {
    const programs = temporaryFolder();
    symlinkSync(findProgram(IMAGE_NODE), join(programs, 'node'));
    image.env.PATH = [programs, process.env.PATH].join(delimiter);
  } else {
    const { root, env, ...rest } = await buildImage(stage.base, args, built);
    Object.assign(image, rest, { env: { ...env, PATH: env.PATH.replace(root, image.root) } });
    cpSync(root, image.root, { recursive: true, verbatimSymlinks: true });
  }

  for (const { instruction, words } of stage.steps) {
    const expanded = words.map((word) => word.replace(/\$\{?(\w+)\}?/g, (_, name) => args[name] ?? image.env[name]));
    if (instruction === 'COPY') {
      const from = words[0].match(/^--from=(.*)/)?.[1];
      const sources = expanded.filter((word) => !word.startsWith('--'));
      const destination = sources.pop();
      for (const source of sources) {
        const to = join(image.root, destination, destination.endsWith('/') ? basename(source) : '');
        if (!from) copyFromContext(source, to);
        else {
          const { root } = await buildImage(from, args, built);
          cpSync(source.replace('/app', root), to, { recursive: true, verbatimSymlinks: true });
        }
      }
    } else if (instruction === 'RUN') {
      const host = Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|npm_(?!config_registry))/.test(name));
      const env = { ...Object.fromEntries(host), ...image.env };
      await promisify(execFile)('sh', ['-c', words.join(' ')], { cwd: image.root, env });
    } else if (instruction === 'ENV') {
      for (const pair of expanded)
        image.env[pair.split('=')[0]] = pair.replace(/.*?=/, '').replace(/^\/app/, image.root);
    } else if (instruction === 'ENTRYPOINT') image.entrypoint = JSON.parse(words.join(' '));
    else if (instruction === 'USER') image.user = words[0];
    else if (instruction !== 'ARG' && `${instruction} ${words[0]}` !== 'WORKDIR /app') {
      throw new Error(`The tests cannot follow ${instruction}`);
    }
  }
  built.set(stage, image);
  return image;
}
