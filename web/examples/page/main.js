// The page's controls. ?points=N sizes the cloud, and ?largest=N bounds the counts that are timed.
import {createSorter} from '../../dist/index.js';
import {createCloud} from './cloud.js';
import {describe, measure} from './measure.js';

const element = (id) => document.getElementById(id);
const setting = (name, fallback) => Number(new URLSearchParams(location.search).get(name) ?? fallback);
const TYPES = {keys: 'f32', values: 'u32'};

function show(state, status) {
  document.body.dataset.state = state;
  if (status && element('status').textContent !== status) element('status').textContent = status;
}

const fail = (error) => show('failed', error.message);

async function openDevice() {
  const adapter = await navigator.gpu?.requestAdapter({powerPreference: 'high-performance'});
  if (!adapter) throw new Error('This browser offers no WebGPU here. It needs https or localhost.');
  const device = await adapter.requestDevice({
    requiredFeatures: ['subgroups', 'timestamp-query'].filter((name) => adapter.features.has(name)),
    requiredLimits: {maxComputeWorkgroupStorageSize: adapter.limits.maxComputeWorkgroupStorageSize},
  });
  device.addEventListener('uncapturederror', ({error}) => fail(error));
  return device;
}

async function report(device, sorter) {
  const sorters = [sorter];
  if (sorter.target.subgroupLanes > 0) sorters.push(await createSorter(device, {...TYPES, portable: true}));
  const lines = [...describe(device, sorter), '', '| Target | Pairs | Result | ms | M pairs/s |', '|---|--:|---|--:|--:|'];
  for (const each of sorters) {
    for (const count of [1e3, 1e4, 1e5, 1e6, 6e6].filter((count) => count <= setting('largest', Infinity))) {
      show('measuring', `Sorting ${count.toLocaleString('en')} pairs with ${each.target.name}…`);
      const {right, ms} = await measure(device, each, count);
      const cells = [each.target.name, count.toLocaleString('en'), right ? 'right' : 'WRONG', ms.toFixed(3),
        Number((count / ms / 1e3).toPrecision(3))];
      lines.push(`| ${cells.join(' | ')} |`);
      Object.assign(element('report'), {value: lines.join('\n'), rows: lines.length + 1, hidden: false});
      if (ms > 200) break;  // Ten times as many could make the system reset the GPU.
    }
  }
  element('copy').disabled = false;
  show('measured', 'Done.');
}

async function start() {
  const device = await openDevice();
  const sorter = await createSorter(device, TYPES);
  const count = setting('points', 300_000);
  const draw = await createCloud(device, sorter, document.querySelector('canvas'), count);

  let [angle, stale, wantsReport] = [0.5, true, false];
  element('turning').checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  element('sorted').onchange = () => {
    stale = true;
    show('drawing');
  };
  element('measure').onclick = () => {
    wantsReport = element('measure').disabled = true;
  };
  element('copy').onclick = () => {
    element('report').select();
    navigator.clipboard.writeText(element('report').value).catch(() => show('measured', 'Copy the selected text.'));
  };
  element('measure').disabled = false;

  // One loop does both, so that nothing is drawn while a sort is timed.
  for (let before = performance.now(); document.body.dataset.state !== 'failed';) {
    const now = await new Promise(requestAnimationFrame);
    if (wantsReport) {
      await report(device, sorter);
      wantsReport = element('measure').disabled = false;
    } else if (stale || element('turning').checked) {
      if (element('turning').checked) angle += Math.min(now - before, 100) / 4000;
      stale = false;
      draw(angle, element('sorted').checked);
      await device.queue.onSubmittedWorkDone();
      if (!stale && document.body.dataset.state !== 'failed') {
        show('drawn', `${count.toLocaleString('en')} points, with ${sorter.target.name}.`);
      }
    }
    before = now;
  }
}

start().catch(fail);
