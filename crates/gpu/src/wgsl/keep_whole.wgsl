// The visibility buffer with 64-bit atomics. A sample is one number, so one dispatch keeps its nearness and its id.

@group(0) @binding(10) var<storage, read_write> first_samples: array<atomic<u64>>;
@group(0) @binding(11) var<storage, read_write> last_samples: array<atomic<u64>>;

fn kept_nearness(place: SamplePlace) -> u32 {
    if place.is_last {
        return u32(atomicLoad(&last_samples[place.index]) >> 32u);
    }
    return u32(atomicLoad(&first_samples[place.index]) >> 32u);
}

fn keep_sample(place: SamplePlace, nearness: u32, id: u32) {
    let sample = (u64(nearness) << 32u) | u64(id);
    if place.is_last {
        atomicMax(&last_samples[place.index], sample);
    } else {
        atomicMax(&first_samples[place.index], sample);
    }
}
