// Makes a sorter: the fastest target that the device proves it can run, or else the portable one.
import {Core} from './core.js';
import {checkNames, HotSortError, invalid} from './errors.js';
import {keyTypeId, OPERATIONS} from './fields.js';
import {Gpu} from './gpu.js';
import {Program} from './program.js';
import {loadBundle, READY_LANES, readyConfig, readyWidths, type Widths} from './ready.js';
import {Recorder} from './recorder.js';
import {Sorter} from './sorter.js';
import type {Operation, SorterOptions} from './types.js';

const OPTIONS = ['keys', 'values', 'operations', 'maxCount', 'portable', 'bundle', 'algorithm', 'multiprocessors'];

export function checkDevice(device: GPUDevice): void {
  if (!(device as Partial<GPUDevice> | undefined)?.createComputePipelineAsync) {
    throw invalid('The first argument must be a GPUDevice.');
  }
}

function widthsOf({keys = 'u32', values}: SorterOptions): Widths {
  keyTypeId(keys);
  const valueBytes = [undefined, 'u32', 'u64'].indexOf(values) * 4;
  if (valueBytes < 0) throw invalid(`values is ${values}, but must be u32 or u64: only their width matters.`);
  return {keys, valueBytes};
}

function operationsOf({operations = ['sort']}: SorterOptions): Operation[] {
  const known = Object.keys(OPERATIONS);
  const given: unknown = operations;
  if (!Array.isArray(given) || given.length === 0 || !operations.every((each) => known.includes(each))) {
    throw invalid(`operations is ${String(given)}, but must be an array of some of ${known.join(', ')}.`);
  }
  return [...new Set(operations)];
}

/** The subgroup size that kernels can count on, or why there is none. */
function lanesOf({features, adapterInfo}: GPUDevice, options: SorterOptions): number | string {
  if (options.portable) return 'The option portable is set.';
  if (!features.has('subgroups')) return 'The device was made without the feature subgroups.';
  // Where there is no navigator.gpu to ask, a kernel that fails to compile gives the same answer.
  if ((globalThis.navigator as Partial<Navigator> | undefined)?.gpu?.wgslLanguageFeatures.has('subgroup_id') === false) {
    return 'This WebGPU lacks the language feature subgroup_id.';
  }
  const {subgroupMinSize: least, subgroupMaxSize: most} = adapterInfo ?? {};
  if (!least || least !== most) return `The subgroup size is not fixed, but ${least} to ${most}.`;
  if (!options.bundle && least !== READY_LANES) return `The package has no target for subgroups of ${least} lanes.`;
  return least;
}

/** Loads the kernels, compiles them, and tests the device's subgroups in a submit of its own. */
export async function createSorter(device: GPUDevice, options: SorterOptions = {}): Promise<Sorter> {
  checkDevice(device);
  checkNames('createSorter', options, OPTIONS);
  const widths = widthsOf(options);
  const operations = operationsOf(options);
  const {bundle} = options;
  const ownBytes = bundle && (ArrayBuffer.isView(bundle) ? bundle : new Uint8Array(bundle));
  const gpu = Gpu.of(device);

  const open = async (lanes: number) => {
    const [core, recorder, ...bundles] = await Promise.all([
      Core.load(), Recorder.create(gpu),
      ...operations.map(async (each) => ownBytes ??
        loadBundle(readyConfig(device, lanes, each), each, readyWidths(each, widths))),
    ]);
    const programs = new Map(operations.map((each, index) => [
      each, new Program(core, gpu, bundles[index]!, each, ownBytes ? widths : readyWidths(each, widths), lanes, options),
    ]));
    const byTarget = new Map([...programs.values()].map((program) => [program.target.name, program]));
    const selfTest = async ([name, program]: [string, Program]) => {
      if (program.target.subgroupLanes === 0 || await program.passesSelfTest(recorder)) return;
      throw new HotSortError('device-unfit', `The device failed the self-test of ${name}.`);
    };
    // Few devices fail, so the kernels do not wait for the verdict.
    await Promise.all([...[...byTarget].map(selfTest), ...[...programs.values()].map((program) => program.compile())]);
    gpu.checkAlive();
    return {core, gpu, recorder, programs, keys: widths.keys, target: programs.get(operations[0]!)!.target};
  };

  const lanes = lanesOf(device, options);
  let portableReason = String(lanes);
  let unfit: HotSortError | undefined;
  if (typeof lanes === 'number') {
    try {
      return new Sorter(await open(lanes));
    } catch (error) {
      if (!(error instanceof HotSortError) || error.code !== 'device-unfit') throw error;
      unfit = error;
      portableReason = error.message;
    }
  }
  try {
    const parts = await open(0);
    return new Sorter({...parts, target: {...parts.target, portableReason}});
  } catch (error) {
    // An app's bundle need not have a portable target, and then the first failure says more.
    throw unfit && error instanceof HotSortError && error.code === 'not-in-bundle' ? unfit : error;
  }
}
