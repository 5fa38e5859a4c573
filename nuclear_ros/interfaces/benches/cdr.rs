//! Encoding and decoding, beside a memory copy of the same bytes and beside the `cdr` crate.

#![expect(missing_docs, reason = "criterion's macros declare public items")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use nuclear_ros_interfaces::RosMessage;
use nuclear_ros_interfaces::msg::sensor_msgs::{Image, Imu};
use nuclear_ros_interfaces::msg::std_msgs::{
    Float32MultiArray, Float64MultiArray, Int16MultiArray,
};

/// A 640 × 480 RGB frame.
const BYTES: usize = 640 * 480 * 3;

fn compare<M: RosMessage>(criterion: &mut Criterion, name: &str, message: &M) {
    let mut payload = Vec::new();
    message.encode(&mut payload).expect("the message is valid");
    let mut buffer = payload.clone();

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes(payload.len() as u64));
    group.bench_function("memcpy", |b| {
        b.iter(|| black_box(&mut buffer).copy_from_slice(black_box(&payload)));
    });
    group.bench_function("encode", |b| {
        b.iter(|| black_box(message).encode(black_box(&mut buffer)));
    });
    group.bench_function("decode", |b| b.iter(|| M::decode(black_box(&payload))));
    group.bench_function("cdr_crate_encode", |b| {
        b.iter(|| {
            buffer.clear();
            cdr::serialize_into::<_, _, _, cdr::CdrLe>(
                &mut buffer,
                black_box(message),
                cdr::Infinite,
            )
        });
    });
    group.bench_function("cdr_crate_decode", |b| {
        b.iter(|| cdr::deserialize::<M>(black_box(&payload)));
    });
    group.finish();
}

fn ramp<T: From<u8>>() -> Vec<T> {
    (0..=u8::MAX)
        .cycle()
        .take(BYTES / size_of::<T>())
        .map(T::from)
        .collect()
}

fn messages(criterion: &mut Criterion) {
    compare(
        criterion,
        "uint8",
        &Image {
            data: ramp(),
            ..Default::default()
        },
    );
    compare(
        criterion,
        "int16",
        &Int16MultiArray {
            data: ramp(),
            ..Default::default()
        },
    );
    compare(
        criterion,
        "float32",
        &Float32MultiArray {
            data: ramp(),
            ..Default::default()
        },
    );
    compare(
        criterion,
        "float64",
        &Float64MultiArray {
            data: ramp(),
            ..Default::default()
        },
    );
    compare(criterion, "imu", &Imu::default());
}

criterion_group!(benches, messages);
criterion_main!(benches);
