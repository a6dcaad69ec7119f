// Turns the C names in the core's messages into this package's.
import {OPERATIONS} from './fields.js';

const NAMES = new Map<string, string>([
  ...Object.values(OPERATIONS).flatMap(({fields}) => fields
    .filter(({member}) => member.includes('_'))
    .map(({member, name}): [string, string] => [member, name])),
  ['max_count', 'maxCount'],
  ['maxComputeWorkGroupInvocations', 'maxComputeInvocationsPerWorkgroup'],
  ['maxComputeSharedMemorySize', 'maxComputeWorkgroupStorageSize'],
  ['HOTSORT_SORT_ARGSORT', 'An argsort'],
]);

export function ownWords(message: string): string {
  return message
    .replace(/value_bytes 4, not \d/, "values: 'u32'")
    .replace('value_bytes 4 or 8, not 0', 'values')
    .replace(/^((?:Problem \d+: )?)table /, '$1tableOut ')
    .replace(/maxComputeWorkGroupCount\[\d]/, 'maxComputeWorkgroupsPerDimension')
    .replace('generic/portable', 'webgpu/portable')
    .replace(/\w+/g, (name) => NAMES.get(name) ?? name);
}
