//! Structs that the host writes and the shaders read.

/// Declares a file's records, and a test that each `NameRecord` lies in memory as `Name` does in the WGSL.
/// A field called `padding` stands for what WGSL leaves between members by itself.
macro_rules! records {
    ($($(#[$meta:meta])* $visible:vis struct $record:ident { $($open:vis $field:ident: $kind:ty,)* })*) => {
        $(
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            $visible struct $record { $($open $field: $kind,)* }
        )*

        #[test]
        fn records_lie_as_in_the_shaders() {
            $(
                let fields = [$((stringify!($field), std::mem::offset_of!($record, $field), size_of::<$kind>())),*];
                $crate::records::assert_as_in_wgsl(stringify!($record), &fields, size_of::<$record>());
            )*
        }
    };
}
pub(crate) use records;

/// Each field is given as its name, its offset and its size.
#[cfg(test)]
pub(crate) fn assert_as_in_wgsl(record: &str, fields: &[(&str, usize, usize)], size: usize) {
    use crate::{effects::Effects, kernels::Kernel};
    use wgpu::naga::{TypeInner, front::wgsl};

    let module = wgsl::parse_str(&Kernel::Resolve.text(Effects::NONE)).unwrap();
    let mut kinds = module.types.iter().map(|(_, kind)| kind);
    let twin = kinds.find(|kind| kind.name.as_deref() == record.strip_suffix("Record")).expect(record);
    let TypeInner::Struct { members, span } = &twin.inner else { panic!("{record} is no struct in the WGSL") };
    let size_of = |kind| module.types[kind].inner.size(module.to_ctx()) as usize;
    let theirs: Vec<_> = members
        .iter()
        .map(|member| (member.name.as_deref().unwrap(), member.offset as usize, size_of(member.ty)))
        .collect();
    let ours: Vec<_> = fields.iter().copied().filter(|&(name, ..)| name != "padding").collect();
    // Whatever follows a record begins at a multiple of 16 bytes.
    assert_eq!((ours, size), (theirs, span.next_multiple_of(16) as usize), "{record}");
}
