//! The words `io`, `tcp` and `udp`, on real pipes, files and loopback sockets.

mod descriptors;
mod groups;
mod rearming;
mod rig;
mod tcp;
mod threaded;
mod udp;
