// The types that release 1.1 of the npm package exports, and the words that they take.
import type * as hotsort from 'hotsort';

export const keyTypes: hotsort.KeyType[] = ['u32', 'i32', 'f32', 'u64', 'i64', 'f64', 'u16', 'i16', 'f16', 'bf16'];
export const codes: hotsort.ErrorCode[] =
  ['invalid-argument', 'damaged-bundle', 'newer-bundle', 'not-in-bundle', 'device-unfit', 'out-of-memory', 'device-lost'];
export const options: hotsort.SorterOptions = {values: 'u64'};

export type Exported = [
  hotsort.Commands, hotsort.Count, hotsort.Gather, hotsort.GpuArray, hotsort.Operation, hotsort.Problems, hotsort.RunTable,
  hotsort.Scan, hotsort.SegmentedSort, hotsort.Select, hotsort.Some<'sort'>, hotsort.Sort, hotsort.SortableArray,
  hotsort.Sorter, hotsort.Target, hotsort.TopK, hotsort.Unique,
];
