export type {Target} from './core.js';
export {createSorter} from './create.js';
export {type ErrorCode, HotSortError} from './errors.js';
export type {Commands} from './recorder.js';
export {type SortableArray, sortArray} from './sort-array.js';
export type {Some, Sorter} from './sorter.js';
export type * from './types.js';
