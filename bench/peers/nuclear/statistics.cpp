// The one difference between the two programs: see CMakeLists.txt.
extern const bool KEEPS_STATISTICS = STATISTICS;
