#pragma once

#include <freshet/freshet.hpp>

freshet::Description describe_katz();
freshet::Description describe_widest_path();
