// A frame: one dispatch finds each point's depth, HotSort orders the points, and they are drawn.

const SHARED = `
struct Frame { angle: f32, aspect: f32, radius: f32 }
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> points: array<vec4f>;  // The fourth number is a hue.

fn in_view(point: vec4f) -> vec3f {
  let c = cos(frame.angle);
  let s = sin(frame.angle);
  return vec3f(c * point.x + s * point.z, point.y, c * point.z - s * point.x + 11);
}`;

const DEPTHS = `${SHARED}
@group(0) @binding(2) var<storage, read_write> depths: array<f32>;
@group(0) @binding(3) var<storage, read_write> ids: array<u32>;

@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&points)) { return; }
  depths[id.x] = in_view(points[id.x]).z;
  ids[id.x] = id.x;
}`;

const DRAW = `${SHARED}
@group(0) @binding(2) var<storage> ids: array<u32>;
struct Corner { @builtin(position) place: vec4f, @location(0) offset: vec2f, @location(1) colour: vec3f }

@vertex fn corner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) rank: u32) -> Corner {
  let point = points[ids[rank]];
  let seen = in_view(point);
  let offset = vec2f(vec2u(vertex & 1, vertex >> 1)) * 2 - 1;
  let place = (seen.xy + offset * frame.radius) * vec2f(2.7 / frame.aspect, 2.7);
  let hue = 0.55 + 0.45 * cos(6.2832 * (point.w + vec3f(0, 0.33, 0.67)));
  return Corner(vec4f(place, 0, seen.z), offset, hue * clamp(2.5 - 0.15 * seen.z, 0.2, 1));
}

@fragment fn shade(corner: Corner) -> @location(0) vec4f {
  return vec4f(corner.colour, 1) * 0.8 * max(1 - dot(corner.offset, corner.offset), 0);
}`;

/** A thick trefoil knot. */
function knot(count) {
  const points = new Float32Array(count * 4);
  for (let i = 0; i < count; ++i) {
    const [along, around, up] = [Math.random(), Math.random(), Math.random()];
    const [t, turn, y] = [along * 2 * Math.PI, around * 2 * Math.PI, up * 2 - 1];
    const ring = 0.45 * Math.sqrt(1 - y * y);
    points.set([
      Math.sin(t) + 2 * Math.sin(2 * t) + ring * Math.cos(turn),
      Math.cos(t) - 2 * Math.cos(2 * t) + 0.45 * y + 0.4,
      -1.3 * Math.sin(3 * t) + ring * Math.sin(turn),
      along,
    ], i * 4);
  }
  return points;
}

/** Returns the function that draws a frame. */
export async function createCloud(device, sorter, canvas, count) {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = canvas.getContext('webgpu');
  context.configure({device, format});

  const buffer = (size, usage) => device.createBuffer({size, usage: usage | GPUBufferUsage.COPY_DST});
  const frame = buffer(16, GPUBufferUsage.UNIFORM);
  const [points, depths, ids] = [16, 4, 4].map((bytes) => buffer(count * bytes, GPUBufferUsage.STORAGE));
  device.queue.writeBuffer(points, 0, knot(count));

  const module = device.createShaderModule({code: DRAW});
  const over = {srcFactor: 'one', dstFactor: 'one-minus-src-alpha'};
  const [findDepths, drawPoints] = await Promise.all([
    device.createComputePipelineAsync({layout: 'auto', compute: {module: device.createShaderModule({code: DEPTHS})}}),
    device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: {module},
      fragment: {module, targets: [{format, blend: {color: over, alpha: over}}]},
      primitive: {topology: 'triangle-strip'},
    }),
  ]);
  const bind = (pipeline, buffers) => device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: buffers.map((each, binding) => ({binding, resource: {buffer: each}})),
  });
  const [depthGroup, drawGroup] = [bind(findDepths, [frame, points, depths, ids]), bind(drawPoints, [frame, points, ids])];

  return (angle, sorted) => {
    device.queue.writeBuffer(frame, 0, Float32Array.of(angle, canvas.width / canvas.height, 9 / Math.sqrt(count)));
    const encoder = device.createCommandEncoder();

    const compute = encoder.beginComputePass();
    compute.setPipeline(findDepths);
    compute.setBindGroup(0, depthGroup);
    compute.dispatchWorkgroups(Math.ceil(count / 256));
    if (sorted) sorter.sort(compute, {keys: depths, values: ids, count, descending: true});
    compute.end();

    const view = context.getCurrentTexture().createView();
    const render = encoder.beginRenderPass({
      colorAttachments: [{view, loadOp: 'clear', clearValue: [0.02, 0.02, 0.04, 1], storeOp: 'store'}],
    });
    render.setPipeline(drawPoints);
    render.setBindGroup(0, drawGroup);
    render.draw(4, count);
    render.end();
    device.queue.submit([encoder.finish()]);
  };
}
