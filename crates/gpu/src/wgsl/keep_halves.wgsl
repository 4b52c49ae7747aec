// The visibility buffer without 64-bit atomics, in two dispatches. The first keeps the greatest nearness. The second
// repeats it, and keeps the earliest id that has it.

@group(0) @binding(10) var<storage, read_write> first_samples: array<atomic<u32>>;
@group(0) @binding(11) var<storage, read_write> last_samples: array<atomic<u32>>;

fn kept_nearness(place: SamplePlace) -> u32 {
    if place.is_last {
        return atomicLoad(&last_samples[2u * place.index + 1u]);
    }
    return atomicLoad(&first_samples[2u * place.index + 1u]);
}

fn keep_sample(place: SamplePlace, nearness: u32, id: u32) {
    let word = 2u * place.index + 1u - dispatch.second;
    if place.is_last {
        atomicMax(&last_samples[word], select(nearness, id, dispatch.second != 0u));
    } else {
        atomicMax(&first_samples[word], select(nearness, id, dispatch.second != 0u));
    }
}
