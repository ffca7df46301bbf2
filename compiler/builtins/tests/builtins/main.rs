mod accuracy;
mod conversions;
mod exact;
mod integers;
mod machine;
mod overloads;
mod samples;
mod vectors;
